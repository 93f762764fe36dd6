"""The piece of a document that is searched for and quoted."""

from dataclasses import dataclass

from rewriter.result import Edit, apply_edits


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    title: str = ""
    heading: str = ""  # nested headings are joined by " > "; in an FAQ, the question
    file: str = ""
    page: int | None = None
    is_faq: bool = False  # the text is one answer, to be quoted whole
    edits: tuple[Edit, ...] = ()  # each puts a name in the place of a pronoun of `text`

    def resolved(self, start: int = 0, end: int | None = None) -> str:
        """`text[start:end]` with its pronouns resolved. It is searched, never shown."""
        end = len(self.text) if end is None else end
        inside = (edit for edit in self.edits if start <= edit.start and edit.end <= end)
        return apply_edits(self.text[:end], inside)[start:]

    @property
    def search_text(self) -> str:
        # People's questions resemble an FAQ's question more than its answer, so it counts twice.
        return "\n".join([self.title, *[self.heading] * (1 + self.is_faq), self.resolved()])

    @property
    def label(self) -> str:
        """Where the passage is, for a citation."""
        place = f"{self.file}, page {self.page}" if self.page else self.file
        name = " > ".join(filter(None, [self.title, self.heading]))
        return f"{name} ({place})" if name and place else name or place
