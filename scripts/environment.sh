# Sourced by run.sh and test.sh. `prepare [EXTRAS]` installs the project into .venv if that has not
# been done for the present pyproject.toml, and puts .venv first on PATH.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# Prints the first Python that has one of the given versions: on PATH, or else installed by pyenv.
python_of() {
    local check='import sys; sys.exit("%d.%d" % sys.version_info[:2] not in sys.argv[1:])'
    local candidates=(python3 "${@/#/python}" python) candidate version
    for version in "$@"; do
        candidates+=("${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python)
    done
    [[ -z ${PYTHON:-} ]] || candidates=("$PYTHON")
    for candidate in "${candidates[@]}"; do
        if "$candidate" -c "$check" "$@" 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "error: found no Python of version $*; install one, or set PYTHON to its path" >&2
    return 1
}

prepare() {
    local venv=$root/.venv extras=${1:-} python
    local stamp=$venv/installed${extras:+-$extras}
    # The install is editable, so it is also out of date once the checkout has moved.
    local wanted="$root $(cksum <"$root/pyproject.toml")"
    if [[ ! -x $venv/bin/python || $(cat "$stamp" 2>/dev/null) != "$wanted" ]]; then
        echo "Installing etcic and its dependencies into $venv ..." >&2
        if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
            python=$(python_of 3.13 3.12 3.11)
            "$python" -m venv --clear "$venv"
        fi
        "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
            --editable "$root${extras:+[$extras]}" >&2
        echo "$wanted" >"$stamp"
    fi
    export PATH=$venv/bin:$PATH
}
