"""A model-written deck and workbook, saved by python-pptx and XlsxWriter, and ways to look into archives."""

import io
import zipfile

import pptx
import xlsxwriter
from lxml import etree
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Cm


def parts(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content, zipfile.ZIP_STORED if name == "mimetype" else None)
    return buffer.getvalue()


def edited(data, name, old, new):
    members = parts(data)
    assert old.encode() in members[name]
    return zipped(members | {name: members[name].replace(old.encode(), new.encode())})


def xml(data, name):
    return etree.fromstring(parts(data)[name])


def changed_parts(before, after):
    old, new = parts(before), parts(after)
    assert list(new) == list(old)
    return {name for name in old if old[name] != new[name]}


def saved(presentation):
    presentation.save(buffer := io.BytesIO())
    return buffer.getvalue()


def add_runs(paragraph, *texts):
    """*Bold* and [linked] texts among plain ones."""
    for text in texts:
        run = paragraph.add_run()
        run.text = text.strip("*[]")
        if text.startswith("*"):
            run.font.bold = True
        elif text.startswith("["):
            run.hyperlink.address = "https://example.org/fast"


def deck():
    presentation = pptx.Presentation()
    first, second = (presentation.slides.add_slide(presentation.slide_layouts[number]) for number in (1, 5))
    first.shapes.title.text = "A good year"
    body = first.placeholders[1].text_frame
    add_runs(body.paragraphs[0], "Th", "e ", "*red*", " car is ", "[very fast]", ".")
    body.add_paragraph().text = "We bought a house.\vIt is near the river."
    first.notes_slide.notes_text_frame.text = "Thank the team."
    inner = first.shapes.add_group_shape().shapes.add_group_shape()
    inner.shapes.add_textbox(Cm(2), Cm(14), Cm(12), Cm(2)).text_frame.text = "This text is in a group."

    second.shapes.title.text = "The results"
    table = second.shapes.add_table(2, 2, Cm(2), Cm(4), Cm(20), Cm(3)).table
    for cell, text in zip(table.iter_cells(), ("The product", "The price", "Fresh bread", "12"), strict=True):
        cell.text = text
    data = CategoryChartData()
    data.categories = ["The summer", "The winter"]
    data.add_series("The cost", (3, 5))
    chart = second.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, Cm(2), Cm(8), Cm(20), Cm(10), data).chart
    chart.chart_title.text_frame.text = "The cost of water"
    return saved(presentation)


def workbook(fill, **options):
    """`fill` is given the workbook and its first sheet."""
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True, **options}) as book:
        fill(book, book.add_worksheet("Orders"))
    return buffer.getvalue()


def orders(book, sheet):
    """A table, a look-up, a list, a conditional format, a comment and a chart."""
    rows = [["Fresh bread", 2, "Open"], ["Red wine", 9, "Done"], ["Cold water", 1, "Done"]]
    headers = [{"header": text} for text in ("The product", "Price", "The state")]
    sheet.add_table("A1:C4", {"name": "Sales", "data": rows, "columns": headers})
    sheet.set_column("A:C", 24)
    sheet.data_validation(
        "C2:C4", {"validate": "list", "source": ["Open", "Done"], "input_message": "Pick one"}
    )
    done = {
        "type": "cell",
        "criteria": "==",
        "value": '"Done"',
        "format": book.add_format({"bg_color": "#CCFFCC"}),
    }
    sheet.conditional_format("C2:C4", done)
    for row, (label, formula, result) in enumerate(
        [
            ("The total", "=SUM(Sales[Price])", 12),
            ("The work is done", '=COUNTIF(C2:C4,"Done")', 2),
            ("Red wine", "=VLOOKUP(A8,A2:B4,2,FALSE)", 9),
            ("The first product", "=A2", "Fresh bread"),
            ("The last product", '=A4&"!"', "Cold water!"),
        ],
        start=5,
    ):
        sheet.write(row, 0, label)
        sheet.write_formula(row, 1, formula, None, result)
    sheet.write_rich_string("A12", "The ", book.add_format({"bold": True}), "red", " car is fast.")
    sheet.write_comment("A2", "Buy it in the morning.")
    sheet.set_header("&LThe annual report&RPage &P")
    sheet.fit_to_pages(1, 1)
    chart = book.add_chart({"type": "column"})
    chart.add_series({"name": "The cost", "categories": "=Orders!$A$2:$A$4", "values": "=Orders!$B$2:$B$4"})
    chart.set_title({"name": "The cost of food"})
    sheet.insert_chart("A14", chart)
