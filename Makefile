# A thin front for CMake.
#   make run ARGS="photo.jpg --blur 5"     make test     make bench     make lint     make fuzz
#   make package     make install PREFIX=~/.local
#   PRESET=quick builds for one GPU architecture, PRESET=no-cuda for none; OPTIONS go to cmake.
PRESET ?= release
PREFIX ?= /usr/local
BUILD := build$(if $(filter-out release,$(PRESET)),-$(PRESET))

.PHONY: all configure run test bench lint fuzz install package clean

all: configure
	cmake --build $(BUILD) --target gridlens

configure:
	@third_party/install-packages build
	cmake --preset $(PRESET) $(OPTIONS)

run: all
	$(BUILD)/gridlens $(ARGS)

test: configure
	@third_party/install-packages test
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure

bench: configure
	cmake --build $(BUILD) --target gridlens-peers
	$(BUILD)/gridlens-peers bench $(ARGS)

lint:
	@third_party/install-packages lint
	@$(MAKE) --no-print-directory configure
	cmake --build $(BUILD) --target generated
	.ci/lint $(BUILD)

fuzz: all
	tests/fuzz/run $(BUILD) $(ARGS)

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

package: all
	@third_party/install-packages package
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

clean:
	rm -rf build build-quick build-no-cuda
