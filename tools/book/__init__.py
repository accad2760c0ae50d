"""Makes the book, and the committed pages that are made from the samples."""


class BookError(Exception):
    """A fault in the sources, in words that say what to mend."""
