"""PDF files: from the text layer to paragraphs, and from those to an export's or one article."""
