"""Starts the Chromium or the Firefox on PATH, cut off from every host, for tests and benchmarks."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from selenium import webdriver

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX, GECKODRIVER = shutil.which("firefox"), shutil.which("geckodriver")

# Either browser would otherwise look up its maker's hosts at every start.
_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
]
_SWITCHED_OFF = (
    "app.normandy.enabled",
    "app.update.auto",
    "browser.newtabpage.enabled",
    "browser.region.update.enabled",
    "browser.safebrowsing.downloads.enabled",
    "browser.safebrowsing.malware.enabled",
    "browser.safebrowsing.phishing.enabled",
    "browser.search.update",
    "datareporting.healthreport.uploadEnabled",
    "datareporting.policy.dataSubmissionEnabled",
    "datareporting.usage.uploadEnabled",
    "dom.push.connection.enabled",
    "extensions.systemAddon.update.enabled",
    "extensions.update.enabled",
    "media.gmp-manager.updateEnabled",
    "network.captive-portal-service.enabled",
    "network.connectivity-service.enabled",
    "toolkit.telemetry.enabled",
)
_PREFERENCES = dict.fromkeys(_SWITCHED_OFF, False) | {
    "network.dns.disabled": True,
    "network.proxy.type": 0,  # none
    "network.trr.mode": 5,  # no DNS over HTTPS
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "browser.download.folderList": 2,  # the folder that `browser.download.dir` names
    "browser.download.alwaysOpenPanel": False,
}
# With the first, Firefox stops rather than connect to an address that is not local.
_ENVIRONMENT = {"MOZ_DISABLE_NONLOCAL_CONNECTIONS": "1", "MOZ_CRASHREPORTER_DISABLE": "1"}


@contextmanager
def headless_chromium() -> Iterator[Browser]:
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS) as browser,
    ):
        yield browser


def headless_firefox(downloads: Path) -> webdriver.Firefox:
    """Playwright drives only its own build of Firefox, so Selenium drives this one."""
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = str(FIREFOX)
    for name, value in (_PREFERENCES | {"browser.download.dir": str(downloads)}).items():
        options.set_preference(name, value)
    # Given the driver's path, Selenium downloads nothing and reports to no one.
    service = webdriver.FirefoxService(GECKODRIVER, env={**os.environ, **_ENVIRONMENT})
    return webdriver.Firefox(options, service)
