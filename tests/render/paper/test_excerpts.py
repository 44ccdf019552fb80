import tracemalloc

from hypothesis import given
from hypothesis import strategies as st

from reproledger.render.paper.evidence import CitedLine, excerpt

LINES = st.lists(st.text("ab é", max_size=6), min_size=1, max_size=60)


def cited_at(line, value="x"):
    return {line: CitedLine("anchor", value, ["error"])}


@given(
    LINES,
    st.integers(1, 50),
    st.integers(0, 59),
    st.sampled_from([0, 10_000]),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
)
def test_every_line_is_shown_under_its_own_number_or_counted_as_cut(lines, step, place, room, end, closed):
    data = (end.join(lines) + (end if closed or not lines[-1] else "")).encode()
    chunks, line = (data[at : at + step] for at in range(0, len(data), step)), place % len(lines) + 1
    segments, is_whole = excerpt(chunks, len(data), cited_at(line), room)
    assert [number for item in segments for number in range(item.first, item.last + 1)] == list(
        range(1, len(lines) + 1)
    )
    for item in segments:
        assert item.text == ("" if item.kind == "cut" else "\n".join(lines[item.first - 1 : item.last]))
    assert [item.first for item in segments if item.kind == "cited"] == [line]
    assert is_whole == all(item.kind != "cut" for item in segments)


def test_a_huge_output_is_never_held_in_memory():
    chunk = (b"x" * 1023 + b"\n") * 1024
    tracemalloc.start()
    segments, _ = excerpt((chunk for _ in range(1024)), 1 << 30, cited_at(500_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert segments[-1].last == 1024 * 1024 and peak < 8_000_000


def test_a_very_long_cited_line_is_shown_around_its_value():
    data = b"a" * 100_000 + b" error=0.51 " + b"b" * 100_000
    (segment,), is_whole = excerpt([data], len(data), cited_at(1, "0.51"))
    assert "a error=0.51 b" in segment.text and len(segment.text) < 500 and not is_whole


def test_terminal_codes_and_bad_bytes_become_readable():
    data = b"\x1b[31mred\x1b[0m\x07 \xff\n10%\r20%\n"
    assert excerpt([data], len(data), {}).segments[0].text == "red \ufffd\n10% ↵ 20%"
