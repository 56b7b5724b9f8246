#!/bin/sh
# Usage: need.sh TOOL. Installs the tool with the system's package manager, unless it is there already.
# For Node, which most systems package too old, it says how to get it instead.
set -eu
PATH="$PATH:/usr/sbin"
has() { for program; do command -v "$program" >/dev/null && return; done; return 1; }

case $1 in
  redis) has redis-server valkey-server && exit; apt=redis-server dnf=valkey pacman=valkey apk=redis brew=redis ;;
  nginx) has nginx && exit; apt=nginx dnf=nginx pacman=nginx apk=nginx brew=nginx ;;
  node)
    version=$(node --version 2>/dev/null || echo missing)
    major=${version%%.*}
    has npm && [ "${major#v}" -ge 26 ] 2>/dev/null && exit
    echo "This needs Node 26 or later, with npm, but node is $version. Debian's and Ubuntu's packages are too old." >&2
    echo "Get it with \`nvm install 26\`, \`brew install node\` or from https://nodejs.org/en/download." >&2
    exit 1 ;;
  chromium)
    has chromium chromium-browser google-chrome "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome" && exit
    # Homebrew's Chromium is unsigned, and macOS refuses to open it.
    apt=chromium dnf=chromium pacman=chromium apk=chromium brew="--cask google-chrome" ;;
  firefox) has firefox-esr firefox && exit; apt="--no-install-recommends firefox-esr" dnf=firefox pacman=firefox apk=firefox-esr brew="--cask firefox" ;;
  webkit)
    has WebKitWebDriver && has Xvfb && exit
    has apt-get || { echo "Install WebKitGTK's WebKitWebDriver and Xvfb, then run make again." >&2; exit 1; }
    apt="--no-install-recommends webkit2gtk-driver xvfb" ;;
  openssl) has openssl && exit; apt=openssl dnf=openssl pacman=openssl apk=openssl brew=openssl ;;
  venv)
    "$2" -c 'import ensurepip' 2>/dev/null && exit
    apt=$("$2" -c 'import sys; print("python%d.%d-venv" % sys.version_info[:2])') dnf=python3 pacman=python apk=python3 brew=python ;;
  *) echo "need.sh does not know $1." >&2; exit 2 ;;
esac

echo "Installing $1 with the system's package manager."
sudo=$([ "$(id -u)" = 0 ] || echo sudo)
if has apt-get; then $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $apt
elif has dnf; then $sudo dnf install -y $dnf
elif has pacman; then $sudo pacman -S --noconfirm --needed $pacman
elif has apk; then $sudo apk add $apk
elif has brew; then brew install $brew
else echo "No known package manager is here. Install $1, then run make again." >&2; exit 1
fi
