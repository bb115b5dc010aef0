import pytest

from webapp.batch.tables import TableError, read_table


def rows_of(tmp_path, content):
    path = tmp_path / "labels.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_table(path, ["file", "faces"])


@pytest.mark.parametrize(
    "content",
    [
        "file,faces\nä.jpg,1 2\nb.jpg,\n",
        "\ufeffFile;FACES\r\nä.jpg;1 2\r\nb.jpg;\r\n",
        "faces\tnote\tfile\r1 2\tx\tä.jpg\r\t\tb.jpg",
        "My rolls, in May\n\n file , faces ,,\n,,,\n ä.jpg , 1 2 ,,\n\nb.jpg,,,\n",
        'sep=;\n"file";"faces"\n"ä.jpg";"1 2"\nfile;faces\n# a remark\n"b.jpg";""\n',
    ],
    ids=["clean", "spreadsheet", "tabs", "title and gaps", "quoted and joined"],
)
def test_tables_read_alike_however_they_were_saved(tmp_path, content):
    assert [(row["file"], row["faces"]) for row in rows_of(tmp_path, content)] == [("ä.jpg", "1 2"), ("b.jpg", "")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no column 'file'"),
        ("file,dice\na.jpg,1\n", "no column 'faces'"),
        ("file,faces,Faces\na.jpg,1,2\n", "line 1: two columns"),
        ("file,faces\n", "no rows"),
        ("file,faces\n\na.jpg,1,2\n", "line 3: more cells"),
        ("file,faces\na.jpg\n", "line 2: the row has no faces"),
        ('file,faces\na.jpg,"1\nb.jpg,2\n', "line 2: the quotes"),
        ("file,faces\na.jpg,1\n".encode("utf-16"), "UTF-8"),
    ],
)
def test_a_faulty_table_names_its_fault(tmp_path, content, message):
    with pytest.raises(TableError, match=message):
        rows_of(tmp_path, content)


def test_a_faulty_cell_names_its_line(tmp_path):
    (row,) = rows_of(tmp_path, "Title\nfile,faces\n\na.jpg,six\n")
    with pytest.raises(TableError, match="line 4: can't use 'six' as faces"):
        row.parse("faces", int)
