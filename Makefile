# A thin front for CMake.
#   make run ARGS="photo.jpg --blur 5"     make test     make bench     make lint     make fuzz
#   make install PREFIX=~/.local     make package     make bundle
#   PRESET=no-cuda builds for the CPU alone; OPTIONS go to cmake.
PRESET ?= release
PREFIX ?= /usr/local
ALL_GPUS ?= OFF
BUILD := build$(if $(filter-out release,$(PRESET)),-$(PRESET))

.PHONY: all configure run test bench bench-cpu lint analyze fuzz install package bundle for-all-gpus clean

all: configure
	cmake --build $(BUILD) --target gridlens

configure:
	@third_party/install-packages build
	@$(if $(filter no-cuda,$(PRESET)),,third_party/install-cuda $(BUILD))
	cmake --preset $(PRESET) -DGRIDLENS_ALL_GPUS=$(ALL_GPUS) $(OPTIONS)

run: all
	$(BUILD)/gridlens $(ARGS)

test: configure
	@third_party/install-packages test
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --parallel $$(($$(nproc) + 1))

bench: configure
	cmake --build $(BUILD) --target gridlens-peers
	$(BUILD)/gridlens-peers bench $(ARGS)
ifeq ($(ARGS),)
	@$(MAKE) --no-print-directory bench-cpu
endif

bench-cpu: all
	@third_party/install-packages peers
	third_party/install-python $(BUILD) opencv-python-headless~=5.1 halide~=21.0
	$(BUILD)/python/bin/python app/bench/peers/cpu.py $(BUILD)/gridlens
	app/bench/peers/commands $(BUILD)/gridlens

lint analyze:
	@third_party/install-packages lint
	@$(MAKE) --no-print-directory configure
	cmake --build $(BUILD) --target generated
	.ci/lint $(BUILD) $@

fuzz: all
	tests/fuzz/run $(BUILD) $(ARGS)

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)

package: for-all-gpus
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

bundle: for-all-gpus
	assets/bundle/make $(BUILD)

for-all-gpus:
	@third_party/install-packages package
	@$(MAKE) --no-print-directory all ALL_GPUS=ON

clean:
	rm -rf build build-no-cuda
