# Every target does its own set-up.
PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/installed
STUBS_VERSION := 1.25.0
PORTS := rp2 esp32
DEMO := build/demo
BENCHMARKS ?= pico boards trust faults calibration controls commands importing studies svm_search sensor_model soak stall office merge studio

# The tests build MicroPython with a make of its own, which must not take this one's options.
unexport MAKEFLAGS

.PHONY: demo test lint test-slow test-studio test-pico test-windows test-install bench clean chromium

demo: $(INSTALLED)
	rm -rf $(DEMO)
	$(BIN)/meatnose demo --out $(DEMO)

# Many tests wait for a port, so even two cores keep four workers busy.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 4 --dist worksteal \
	--ignore tests/pico --ignore tests/install --ignore tests/browser --ignore tests/windows

test: lint
	$(PYTEST) -m 'not slow'

test-slow: $(INSTALLED)
	$(PYTEST) -m slow

lint: $(INSTALLED) $(PORTS:%=$(VENV)/stubs/%)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	for port in $(PORTS); do \
		MYPYPATH=$(VENV)/stubs/$$port $(BIN)/mypy --config-file firmware/mypy.ini \
			--custom-typeshed-dir $(VENV)/stubs/$$port --cache-dir .mypy_cache/$$port || exit 1; \
	done

test-studio: $(INSTALLED) chromium
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist worksteal tests/browser

test-pico: $(INSTALLED)
	$(BIN)/python -m tools.toolchain
	$(BIN)/python -m tools.toolchain qemu
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal tests/pico

# These need the simulator, or take minutes over arithmetic that is the same on every system.
NOT_ON_WINDOWS := simulator flashing training model/test_controls.py importing/test_parser_properties.py

# First the host's tests run in Windows Python, and then meatnose.exe meets a simulated unit.
# The three modules that mypy leaves out are the simulator's own terminals and processes.
test-windows: export OPENBLAS_NUM_THREADS = 1
test-windows: $(INSTALLED) chromium
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32 --follow-imports silent \
		--exclude '(simulator/port|simulator/process|commands/sim_screen)\.py' host
	$(BIN)/python -m tools.windows_python -m pytest --numprocesses 2 --dist worksteal \
		-m 'not slow' tests/host tests/released $(NOT_ON_WINDOWS:%=--ignore tests/host/%)
	$(BIN)/pytest --numprocesses 2 tests/windows

test-install: $(INSTALLED)
	$(BIN)/pytest --numprocesses 2 tests/install

# One that misses its target does not keep the others from running.
bench: $(INSTALLED)
	missed=; for name in $(BENCHMARKS); do \
		$(BIN)/python -m benchmarks.$$name || missed="$$missed $$name"; \
	done; [ -z "$$missed" ] || { echo "Missed or skipped:$$missed"; exit 1; }

clean:
	rm -rf $(VENV) build dist .hypothesis .mypy_cache .pytest_cache .ruff_cache

# The one step that may need root, to install Debian's Chromium.
chromium:
	command -v chromium || command -v chromium-browser || { \
		sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); $$sudo apt-get update --quiet=2 && \
		$$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --quiet=2 --no-install-recommends chromium; }

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# The stubs of each port replace the standard library's, so each gets a folder of its own.
$(VENV)/stubs/%: | $(INSTALLED)
	$(BIN)/pip install --quiet --target $@ 'micropython-$*-stubs==$(STUBS_VERSION).*'
