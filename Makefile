# `make run` shares the tests' build of the dependencies. PROFILE=release gives the optimized one.
PROFILE ?= dev
TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
BIN = $(TARGET)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))

# Where scripts/setup.sh puts Node.js and Rust if the system's won't do.
export PATH := $(CURDIR)/.tools/node/bin:$(or $(CARGO_HOME),$(HOME)/.cargo)/bin:$(PATH)
# Before 4.4, make looks for a plain command in the PATH that it started with.
CARGO := env cargo
VENV := $(TARGET)/venv
MODELS = $(or $(TENON_MODELS_DIR),$(HOME)/.cache/tenon/models)

.PHONY: run test package check-platforms bench interop interop-models types

run:
	@scripts/setup.sh
	$(CARGO) build --workspace --bins --locked --profile $(PROFILE)
	@if [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ] || [ "$$(uname)" != Linux ]; then \
		exec "$(BIN)/tenon-desktop"; \
	else \
		echo "There is no display, so Tenon goes on in the terminal."; \
		exec "$(BIN)/tenon"; \
	fi

# The tests' tiny model stays out of the user's models folder, where it would become the default.
test: export TENON_MODELS_DIR ?= $(TARGET)/test-models
# Clippy compiles our crates in rustc's place. `cargo clippy` would go through every dependency again.
test: export RUSTC_WORKSPACE_WRAPPER := clippy-driver
test: export CLIPPY_ARGS := --deny=warnings
test:
	@scripts/setup.sh --tests
	$(CARGO) fmt --all --check
	shellcheck scripts/*.sh packaging/*.sh bench/*.sh tests/interop/*.sh .ci/run crates/app/tests/app/worker.sh
	$(MAKE) $(VENV)/installed
	$(VENV)/bin/ruff check --cache-dir $(TARGET)/ruff
	$(VENV)/bin/mypy --cache-dir $(TARGET)/mypy
	$(VENV)/bin/python tests/requests/run.py --self-test
	$(VENV)/bin/python tests/conversations/run.py --self-test
	$(VENV)/bin/python scripts/licences.py
	$(VENV)/bin/python scripts/unused_dependencies.py
	cd ui && npm run lint && npm run typecheck && npm test
	$(CARGO) build --workspace --bins --tests --examples --locked
	xvfb-run --auto-servernum --server-args "-screen 0 1280x1024x24 -noreset" \
		dbus-run-session cargo test --workspace --locked --no-fail-fast
	$(VENV)/bin/python tests/requests/run.py --tenon $(TARGET)/debug/tenon --workflows tests/requests/reference
	TENON=$(TARGET)/debug/tenon $(VENV)/bin/python -m unittest tests/formats/test_*.py tests/mcp/test_*.py

# A .deb in target/package. PROFILE=dev packs the tests' build instead. With GPU=vulkan, embedded
# models use a graphics card; building that needs libvulkan-dev, spirv-headers and glslc.
package: PROFILE = release
package:
	@scripts/setup.sh --package
	$(CARGO) build --workspace --bin tenon --bin tenon-desktop --locked --profile $(PROFILE) \
		$(if $(GPU),--features tenon-local/$(GPU))
	packaging/deb.sh "$(BIN)" "$(TARGET)/package"

# Checks the code for Windows and macOS, and tests file names on NTFS. It needs micromamba and ntfs-3g.
NTFS_TESTS = $(CARGO) test --workspace --locked --test engine --test nodes
check-platforms:
	@scripts/setup.sh
	scripts/cross-check.sh "$(PEERS)/rust" "$(TARGET)/cross"
	$(NTFS_TESTS) --no-run
	scripts/on-ntfs.sh $(NTFS_TESTS) -- --ignored

bench:
	@scripts/setup.sh --tests
	$(MAKE) $(VENV)/installed
	$(CARGO) build --release --workspace --bins --example empty --example speed --locked
	$(VENV)/bin/python bench/run.py --tenon $(TARGET)/release/tenon
	$(VENV)/bin/python bench/model.py --speed $(TARGET)/release/examples/speed \
		--build $(TARGET)/native --models "$(MODELS)"
	$(VENV)/bin/python bench/workbook.py --tenon $(TARGET)/release/tenon
	xvfb-run --auto-servernum --server-args "-screen 0 1280x1024x24 -noreset" dbus-run-session \
		$(VENV)/bin/python bench/window.py \
		--desktop $(TARGET)/release/tenon-desktop --empty $(TARGET)/release/examples/empty

# Tries the exports on n8n, Dify's engine, FlowGram and Mermaid, which it installs in PEERS (4 GB).
PEERS ?= $(HOME)/.cache/tenon/peers
interop:
	@scripts/setup.sh --tests
	$(MAKE) $(VENV)/installed
	$(CARGO) build --workspace --bin tenon --locked
	bash -c '. tests/interop/peers.sh "$(PEERS)" && export PATH="$(TARGET)/debug:$$PATH" && \
		"$(VENV)/bin/python" tests/interop/interop.py && \
		"$(VENV)/bin/python" tests/interop/n8n_queue.py'
	$(MAKE) interop-models

# Tries the endpoint client on Ollama and llama.cpp's server, which it installs in PEERS.
# They need a folder each: in one, Ollama loads llama.cpp's libggml-base and crashes.
CONDA = micromamba create -y -q -c conda-forge
interop-models:
	@scripts/setup.sh
	$(CARGO) build --workspace --bin tenon --locked
	[ -d "$(PEERS)/ollama" ] || $(CONDA) -p "$(PEERS)/ollama" 'ollama=0.24.0=cpu*'
	[ -d "$(PEERS)/llama-cpp" ] || $(CONDA) -p "$(PEERS)/llama-cpp" 'llama.cpp=9222=cpu*'
	[ -d "$(PEERS)/sdks" ] || python3 -m venv "$(PEERS)/sdks"
	"$(PEERS)/sdks/bin/pip" install --quiet --disable-pip-version-check openai==3.76.1 anthropic==2.25.0
	TENON_MODELS_DIR="$(MODELS)" $(TARGET)/debug/tenon models pull smollm3-3b
	TENON_MODELS_DIR="$(TARGET)/test-models" $(TARGET)/debug/tenon models pull smollm2-135m
	rm -rf "$(TARGET)/interop-models"
	"$(PEERS)/sdks/bin/python" tests/interop/model_servers.py --tenon $(TARGET)/debug/tenon \
		--gguf "$(MODELS)/smollm3-3b.gguf" --tiny "$(TARGET)/test-models/smollm2-135m.gguf" \
		--peers "$(PEERS)" --logs "$(TARGET)/interop-models"

$(VENV)/installed: scripts/requirements.txt
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

# Rewrites ui/src/generated from the Rust types.
types:
	TENON_WRITE_TYPES=1 cargo test --workspace --test app typescript
