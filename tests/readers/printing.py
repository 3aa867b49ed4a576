"""PDFs of fictional articles, typeset by ReportLab."""

import io
from html import escape

from PIL import Image as Picture
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle

PAGE_BREAK = platypus.PageBreak


def line(text, size=10, is_bold=False, link=None, **style):
    style = {"spaceAfter": 8, "leading": 1.25 * size, **style}
    font = "Helvetica-Bold" if is_bold else "Helvetica"
    markup = escape(text).replace("\n", "<br/>")
    markup = f'<a href="{escape(link)}">{markup}</a>' if link else markup
    return platypus.Paragraph(markup, ParagraphStyle("", fontName=font, fontSize=size, **style))


def table(rows, first_width=90):
    cells = [[line(cell) for cell in row] for row in rows]
    return platypus.Table(cells, [first_width, 340], style=[("VALIGN", (0, 0), (-1, -1), "TOP")])


def scan():
    picture = io.BytesIO()
    Picture.new("L", (8, 8), 200).save(picture, "PNG")
    return platypus.Image(picture, 400, 500)


def pdf(parts, head=None, foot=None, columns=1, height=792, **options):
    """`head` and `foot` may name the {page}."""

    def margins(canvas, document):
        canvas.setFont("Helvetica", 8)
        for text, y in [(head, height - 22), (foot, 16)]:
            for place, cell in enumerate((text or "").format(page=document.page).split("\t")):
                canvas.drawString(40 + 440 * place, y, cell)

    file, width = io.BytesIO(), 468 / columns
    frames = [platypus.Frame(72 + n * width, 60, width, height - 120) for n in range(columns)]
    template = platypus.PageTemplate(frames=frames, onPage=margins)
    document = platypus.BaseDocTemplate(
        file, pagesize=(612, height), pageTemplates=[template], invariant=True, **options
    )
    document.build([line(part) if isinstance(part, str) else part for part in parts])
    return file.getvalue()
