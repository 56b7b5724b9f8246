from playwright.sync_api import expect

from tests.web.browsing import PHONE, assert_usable, button, from_hall, scan
from tests.web.sitting_ducks import against_bots, expect_turn, moves, take_turn


def show_code(page):
    button(page, "Use another device").click()
    button(page, "Show a code for another device").click()
    return page.get_by_title("Sign-in code").inner_text()


def test_a_phone_takes_over_in_mid_game_by_qr_code_and_is_signed_out_again(visit, duckhall_server):
    desktop = against_bots(visit, duckhall_server.http_url, name="Ada")
    code = show_code(desktop)
    link = scan(desktop)
    assert (
        link
        == f"{duckhall_server.http_url}/#link={code}"
        == desktop.get_by_label("Sign-in link").input_value()
    )
    assert_usable(desktop)
    button(desktop, "Close").click()

    preview = visit(link)
    expect(button(preview, "Sign in here")).to_be_visible()  # a preview that runs scripts spends nothing
    urls = []
    phone = visit(
        link, device=PHONE, before=lambda page: page.on("request", lambda one: urls.append(one.url))
    )
    assert_usable(phone)
    button(phone, "Sign in here").click()
    expect_turn(phone)
    assert phone.url == desktop.url
    assert phone.locator(".card").all_text_contents() == desktop.locator(".card").all_text_contents()
    told = len(moves(desktop))
    take_turn(phone)
    expect(desktop.locator(".log li").nth(told)).to_contain_text("Ada")
    assert urls and not any(code in url.partition("#")[0] for url in urls)
    assert code not in duckhall_server.output

    button(preview, "Sign in here").click()
    expect(preview.get_by_role("heading", name="That code did not work")).to_be_visible()

    button(desktop, "Use another device").click()
    button(desktop, "Sign my other devices out").click()
    button(desktop, "Sign them out").click()
    expect(phone.locator(".toast")).to_contain_text("signed out")
    expect(button(phone, "Play with bots").first).to_be_visible()
    expect(phone.locator(".rooms.yours")).to_have_count(0)
    desktop.reload()
    expect_turn(desktop)


def test_a_browser_with_games_is_asked_first_and_its_other_tabs_follow(visit, duckhall_server):
    ada = visit(duckhall_server.http_url, name="Ada")
    code = show_code(ada)
    bo = visit(duckhall_server.http_url, name="Bo")
    from_hall(bo, "Duckgeon", "Make a room")
    tab = bo.context.new_page()
    tab.goto(duckhall_server.http_url)
    tab.get_by_label("Room code or link").fill(f" {code.lower().replace('-', ' ')} ")
    button(tab, "Join").click()
    expect(tab.locator(".caution")).to_contain_text("as Bo: 1 unfinished and 0 finished. You will lose them.")
    button(tab, "Give them up and sign in").click()
    for page in (tab, bo):
        expect(button(page, "Play with bots").first).to_be_visible()
        expect(page.get_by_label("Your name")).to_have_value("Ada")
        expect(page.locator(".rooms.yours")).to_have_count(0)
        assert "link" not in page.url


def test_an_expired_code_is_taken_off_the_screen(visit, duckhall_server):
    page = visit(duckhall_server.http_url, before=lambda page: page.clock.install())
    code = show_code(page)
    page.clock.fast_forward("10:00")
    button(page, "Show a new code").click()
    expect(page.get_by_title("Sign-in code")).not_to_have_text(code)
