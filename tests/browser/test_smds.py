"""The page says when the label shaped the map."""

from playwright.sync_api import expect


def test_the_footer_and_the_slider_follow_the_method(lab):
    lab.execute("birds = mw.datasets.load('penguins')")
    widget = lab.show("w = mw.MDSWidget(birds, label='sex', speed=50); w").finished()
    footer = widget.text("footer")
    expect(footer).to_contain_text("sex is not used in the map")
    widget.tab("Algorithm")
    expect(widget.control("Supervision")).to_be_hidden()
    widget.control("Method").select_option("SMDS")
    expect(footer).to_contain_text("sex was used to make the map")
    expect(footer).not_to_contain_text("not used")
    assert "sex was used to make this map" in widget.export("SVG").read_text(encoding="utf-8")
    widget.slide("Supervision", 0)
    lab.eventually("w.supervision", 0)
    expect(footer).to_contain_text("sex is not used in the map")
