import openpyxl
import pytest

from descentlab import data


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file, and reads it back as two lists."""

    def read(content, x="size", y="price", **options):
        path = tmp_path / "mine.csv"
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return tuple(column.tolist() for column in data.read_csv(path, x=x, y=y, **options))

    return read


@pytest.fixture
def refusal(read):
    """The message with which a file is refused."""

    def refusal(*args, **options):
        with pytest.raises(data.DataError) as caught:
            read(*args, **options)
        return str(caught.value)

    return refusal


@pytest.fixture
def xlsx(tmp_path):
    """The bytes of a workbook with the given sheets of rows."""

    def xlsx(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book)
        book.save(tmp_path / "book.xlsx")
        return (tmp_path / "book.xlsx").read_bytes()

    return xlsx
