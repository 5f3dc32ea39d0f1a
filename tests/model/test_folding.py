from ida_tui.model.text.folding import fold


def test_text_folds_as_its_characters_do_one_by_one():
    everything = "".join(map(chr, range(0x20000)))
    for length in (20, 5000):
        for start in range(0, len(everything), length):
            text = "Az汉" + everything[start : start + length]
            assert fold(text) == "".join(map(fold, text))
    assert fold("ＧＭＶ（万元）ΣİA") == "gmv(万元)σİa"
