import pytest

from ida_tui.demo import asset, session, step, task

DIGITS = '{"amount": 12345678901234567.89, "price": 1200.50}'


@pytest.mark.parametrize("format", ["md", "html", "json"])
def test_every_export_keeps_the_digits_of_a_json_result(cli, server, tmp_path, format):
    query = step(1, 0, "sql_sandbox", assets=[asset("execute_sql", content="SELECT 1", result="RESULT")])
    server.history.add_session(session(70, tasks=[task(700, events=[query])]))
    saved, exported = tmp_path / "saved.json", tmp_path / f"exported.{format}"
    cli("export", "70", "-o", str(saved))
    saved.write_bytes(saved.read_bytes().replace(b'"RESULT"', DIGITS.encode()))
    cli("export", str(saved), "-o", str(exported))
    assert b"12345678901234567.89" in exported.read_bytes()
    assert b"1200.50" in exported.read_bytes()
