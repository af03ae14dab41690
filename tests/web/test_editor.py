"""The editor, in Chromium."""

import pytest

import foveal
from foveal.readability.heatmap import heat_step

HARD = "Ubiquitous bureaucratic obfuscation exacerbates the disenfranchisement of constituents."


@pytest.fixture
def editor(page, url):
    page.goto(url)
    settle(page)
    return page


def settle(page, panel="summary"):
    page.wait_for_selector(f"#{panel}[aria-busy=false]")


def write(page, text):
    page.fill("#text", text)
    page.keyboard.press("Control+Home")
    settle(page)


def painted(page, name):
    return page.evaluate(
        """name => [...CSS.highlights.get(name)].map(
            range => range.startContainer.data.slice(range.startOffset, range.endOffset))""",
        name,
    )


def selection(page):
    return page.eval_on_selector("#text", "t => t.value.slice(t.selectionStart, t.selectionEnd)")


def assert_shows_a_full_scoring(page, reader="learner", target="B1"):
    settle(page)
    document = foveal.score(page.input_value("#text"))
    assert page.inner_text("#grade") == f"{document.grade:.1f}"
    assert page.inner_text("#cefr") == document.cefr
    steps = [(w.text, heat_step(reader, getattr(w, reader).total_ms)) for w in document.words]
    for step in range(1, 5):
        assert painted(page, f"heat-{step}") == [word for word, own in steps if own == step]
    assert painted(page, "hard") == [s.text for s in document.sentences if s.cefr > target]


def drop(page, name, content):
    files = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(content)],
    )
    page.dispatch_event("#text", "drop", {"dataTransfer": files})


def test_marks_follow_typing_and_nothing_is_loaded_from_elsewhere(page, url):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(url)
    page.click("#example")
    page.wait_for_selector("#grade")
    assert_shows_a_full_scoring(page)
    assert painted(page, "hard")
    page.keyboard.type("🐝🐝 Apiculture is old.\n\n")
    assert_shows_a_full_scoring(page)
    page.click("label:text('Native')")
    page.click("label:text('A2')")
    assert_shows_a_full_scoring(page, "native", "A2")
    settle(page, "quality")
    assert f"{foveal.rate(page.input_value('#text')).cohesion:.1f}" in page.inner_text("#quality")
    assert all(request.startswith(url) for request in requests)


def test_marks_keep_to_their_words_while_the_server_is_slow(editor):
    write(editor, f"We met. {HARD}")
    held = []
    editor.route("**/editor/view", lambda route: held.append(route))
    editor.keyboard.press("Control+Home")
    editor.keyboard.type("One day 🦉\n")
    assert painted(editor, "hard") == [HARD]
    while not held:
        editor.wait_for_timeout(10)
    assert len(held) == 1  # later keystrokes wait for one further request
    with editor.expect_request("**/editor/view"):
        held[0].continue_()  # the answer for the text as it was after one keystroke
    assert painted(editor, "hard") == [HARD]


def test_caret_selection_and_undo(editor):
    write(editor, "Bees hum all day.")
    editor.keyboard.press("Control+Home")
    editor.keyboard.type("Wild ")
    settle(editor)
    editor.keyboard.type("honey ")
    editor.keyboard.press("Shift+Control+ArrowRight")
    settle(editor, "quality")
    assert editor.input_value("#text") == "Wild honey Bees hum all day."
    assert selection(editor) == "Bees"
    editor.keyboard.press("Control+z")
    assert editor.input_value("#text") == "Bees hum all day."
    assert_shows_a_full_scoring(editor)
    editor.keyboard.press("Control+Shift+z")
    assert editor.input_value("#text") == "Wild honey Bees hum all day."


def test_panels_after_many_edits_are_those_of_a_fresh_page(editor, example):
    for text in [
        example,
        "",
        HARD,
        example + HARD,
        "Der Zug kommt heute später an.",
        example[:400],
    ]:
        write(editor, text)
        settle(editor, "quality")
    edited = editor.inner_text("main").split(), editor.locator(".chart a:visible").count()
    editor.reload()
    settle(editor, "quality")
    assert (editor.inner_text("main").split(), editor.locator(".chart a").count()) == edited


def test_a_reload_loses_nothing_even_with_two_tabs(editor, url):
    editor.click("label:text('C1')")
    editor.fill("#text", f"\n{HARD}")
    other = editor.context.new_page()
    other.goto(url)
    assert other.input_value("#text") == f"\n{HARD}"
    other.fill("#text", "Owls hunt mice.")
    editor.reload()
    other.reload()
    assert editor.input_value("#text") == f"\n{HARD}"
    assert other.input_value("#text") == "Owls hunt mice."
    assert_shows_a_full_scoring(editor, target="C1")


def test_a_browser_that_stores_nothing_is_reported(editor):
    editor.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    write(editor, HARD)
    assert "would not store" in editor.inner_text("#notice")


def test_a_dropped_file_replaces_the_text_and_can_be_undone(editor):
    write(editor, "My own words.")
    drop(editor, "a.md", "# Café <3\r\n\r\nSee [the menu](a/b.md) & eat.\r\n".encode("cp1252"))
    editor.wait_for_selector("#backdrop :text('Café')", state="attached")
    assert editor.input_value("#text").strip() == "Café <3\n\nSee the menu & eat."
    editor.keyboard.press("Control+z")
    assert editor.input_value("#text") == "My own words."


@pytest.mark.parametrize(("name", "content"), [("a.pdf", b"%PDF-1.4 \0"), ("a.txt", b"")])
def test_an_unusable_file_leaves_the_text(editor, name, content):
    write(editor, "My own words.")
    editor.set_input_files("#picker", {"name": name, "mimeType": "", "buffer": content})
    editor.wait_for_selector(f"#notice:has-text('{name}')")
    assert editor.input_value("#text") == "My own words."


def test_by_keyboard_alone(editor):
    editor.keyboard.insert_text(f"🐝 We met. {HARD} It is ubiquitous.")
    settle(editor)
    editor.keyboard.press("Shift+Tab")
    editor.keyboard.press("ArrowLeft")
    assert_shows_a_full_scoring(editor, target="A2")
    for key in ["Tab", "Tab", "Enter"]:
        editor.keyboard.press(key)
    assert selection(editor) == HARD
    for use in ["ubiquitous", "Ubiquitous"]:
        editor.press("#words a:has-text('ubiquitous')", "Enter")
        assert selection(editor) == use
    editor.wait_for_selector("#caret-word:text-is('Ubiquitous')")
    assert "rare, long, late-learned" in editor.inner_text("#caret-facts")


@pytest.mark.parametrize("width", [340, 1280])
def test_marks_lie_under_their_words_far_down_a_text(editor, example, width):
    editor.set_viewport_size({"width": width, "height": 700})
    long_text = f"{example}\n\tTabs,  spaces   and 🦉 {'x' * 200}\n" * 6 + HARD + "\n"
    editor.evaluate("text => document.querySelector('#text').value = text", long_text)
    editor.dispatch_event("#text", "input")
    settle(editor)
    assert editor.evaluate("document.documentElement.scrollWidth") == width
    assert HARD not in painted(editor, "hard")
    editor.click("#words a:has-text('obfuscation')")
    editor.wait_for_function(
        "() => [...CSS.highlights.get('hard')].at(-1).startContainer.data.startsWith('Ubiq')"
    )
    x, y = editor.evaluate(
        """() => {
            const range = new Range();
            const node = document.querySelector("#backdrop > :nth-last-child(2)").firstChild;
            range.setStart(node, node.data.indexOf("constituents") + 5);
            const box = range.getBoundingClientRect();
            return [box.x, box.y + box.height / 2];
        }"""
    )
    editor.mouse.dblclick(x, y)
    assert selection(editor) == "constituents"


@pytest.mark.parametrize("width", [340, 1280])
def test_the_line_being_typed_stays_in_view(editor, example, width):
    editor.set_viewport_size({"width": width, "height": 600})
    editor.keyboard.insert_text(example)
    editor.keyboard.type("\n\n\nEnd")
    settle(editor)
    line = editor.locator("#backdrop > :last-child").bounding_box()
    assert 0 < line["y"] < editor.locator(".status").bounding_box()["y"] - line["height"] / 2
    assert (
        editor.eval_on_selector("#text", "t => t.scrollTop + t.scrollHeight - t.clientHeight") == 0
    )


def test_text_stays_text(editor):
    markup = 'The <img src=x onerror="alert(1)"> tag & <b>bold</b> words are shown as they are.'
    write(editor, f"{markup} Glaciers carve valleys. {markup}")
    settle(editor, "quality")
    assert markup in editor.inner_text("#hard")
    assert editor.locator("main img, .side a b").count() == 0


def test_no_score_and_half_a_surrogate_pair(editor):
    write(editor, "Der Zug kommt heute leider später an.")
    assert editor.inner_text("#brief") == "Not scored: not English"
    editor.eval_on_selector("#text", f"area => area.value = '\\ud83d {HARD}'")
    editor.dispatch_event("#text", "input")
    settle(editor)
    assert painted(editor, "hard")[0].endswith(HARD)


def test_the_editor_recovers_when_the_server_is_back(editor):
    editor.route("**/editor/view", lambda route: route.abort())
    editor.fill("#text", HARD)
    editor.wait_for_selector("#notice:has-text('not answering')")
    editor.unroute("**/editor/view")
    assert_shows_a_full_scoring(editor)
    assert editor.inner_text("#notice") == ""


def test_saving_the_report(editor):
    write(editor, HARD)
    editor.click("label:text('A2')")
    with editor.expect_download() as download:
        editor.click("#download")
    html = download.value.path().read_text("utf-8")
    assert HARD in html
    assert 'value="A2" checked' in html


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_shades_read_without_hue_and_keep_the_text_legible(editor, scheme):
    editor.emulate_media(color_scheme=scheme)
    colours = editor.evaluate(
        """() => [getComputedStyle(document.querySelector("#text")).color,
            ...[...document.querySelectorAll(".sheet, .heat-legend.learner span")]
                .map(element => getComputedStyle(element).backgroundColor)]"""
    )

    def luminance(colour):  # as WCAG defines it, plus its 0.05 for flare
        channels = [(int(c) / 255 + 0.055) / 1.055 for c in colour[4:-1].split(",")]
        return 0.05 + sum(
            w * c**2.4 for w, c in zip([0.2126, 0.7152, 0.0722], channels, strict=True)
        )

    ink, *shades = map(luminance, colours)
    contrasts = [max(ink / shade, shade / ink) for shade in shades]
    assert (ink > shades[0]) == (scheme == "dark")
    assert all(contrasts[step] > 1.1 * contrasts[step + 1] for step in range(4))
    assert contrasts[-1] >= 4.5
