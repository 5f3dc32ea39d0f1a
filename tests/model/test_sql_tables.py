import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ida_tui.model.triage.sql_tables import tables_read


@pytest.mark.parametrize(
    ("sql", "tables"),
    [
        ("SELECT a, b FROM dw.sales s, shops AS p WHERE x IN (1, 2) ORDER BY a, b", "dw.sales shops"),
        ('select 1 from `dw`.`门店 日报` join "Pay" on a = b, extra', "dw.门店_日报 Pay extra"),
        ("```sql\nSELECT * FROM 销售明细 FINAL\n```", "销售明细"),
        ("WITH a AS (SELECT 1 FROM t), `b` (x) AS (SELECT * FROM a) SELECT * FROM b JOIN u USING (x)", "t u"),
        ("WITH pay AS (SELECT * FROM pay WHERE ok) SELECT * FROM pay", "pay"),
        ("WITH RECURSIVE r AS (SELECT 1 FROM t UNION ALL SELECT n FROM r) SELECT * FROM r", "t"),
        ("SELECT * FROM (WITH c AS (SELECT 1) SELECT * FROM c) x JOIN c ON 1", "c"),
        ("WITH c AS (SELECT 1) SELECT * FROM c; SELECT * FROM dw.c, c", "dw.c c"),
        ("WITH (SELECT max(d) FROM days) AS last, 7 AS n SELECT n FROM t", "days t"),
        ("SELECT EXTRACT(YEAR FROM dt), trim(BOTH 'x' FROM s), a IS DISTINCT FROM b FROM t", "t"),
        ("SELECT 'from a', 'it\\'s from b' -- from c\n/* from d */ FROM t # from e", "t"),
        ("SELECT x FROM t LEFT ARRAY JOIN tags AS x, ids GLOBAL ANY JOIN u USING k, j", "t u"),
        ("SELECT x FROM t LATERAL VIEW explode(m) e AS k, v", "t"),
        ("SELECT * FROM numbers(10), (a JOIN b ON f(x, [y, z])), (SELECT p, q FROM c) d", "a b c"),
        ("SELECT a FROM t UNION ALL SELECT a FROM T WHERE EXISTS (SELECT 1 FROM u) SETTINGS a=1, b=2", "t u"),
        ("INSERT INTO target SELECT t.from, `from` FROM source t GROUP BY a, b WITH TOTALS", "source"),
        ("FROM logs INSERT OVERWRITE TABLE x SELECT a, b", "logs"),
        ("SELECT 1 FROM dual", ""),
        ("SELECT a FROM WHERE b", ""),
        ("data from the warehouse", ""),
    ],
)
def test_tables_read(sql, tables):
    assert [table.replace(" ", "_") for table in tables_read(sql)] == tables.split()


PIECES = ["select", "from", "with", "recursive", "join", "as", "t", "(", ")", ",", ";", "'", "`", "``", "/*"]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_broken_sql_gives_only_names_that_it_holds(pieces):
    sql = " ".join(pieces)
    assert all(table and table in sql.replace("`", "") for table in tables_read(sql))
