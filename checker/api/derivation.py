"""The public `Derivation`, which adds verification to the recorder of the script language."""

from checker.language.derivation import DerivationBuilder
lazy from checker.api.standalone import verify_at_exit
lazy from checker.audit.records import ExerciseRecord
lazy from checker.audit.verification import verify_derivation


class Derivation(DerivationBuilder):
    """One exercise. In each claim the last formula is the page as printed, and the first is built from the premises."""

    def _on_standalone_run(self, file: str) -> None:
        verify_at_exit(self, file)

    def check(self) -> ExerciseRecord:
        """Verify every claim, and return the record of the exercise, with the rows of its proofs."""
        return verify_derivation(self, explain=True)

    def _repr_html_(self) -> str | None:
        return self.check()._repr_html_()
