# The front door. CMake does the building; each target first installs the packages that it needs.
#
#   make                   build/bin/tally and build/lib/, for every LLVM that is installed
#   make demo              count a real program and show the report
#   make install           under PREFIX (/usr/local), or `make deb` for a Debian package
#   make runtime TARGET=T  the runtime for another processor or C library; TARGET_CC names a compiler
#   make quick             the tests that are fast and need few packages
#   make test              all tests, under one LLVM; TESTS=test/passes chooses some
#   make test-integration  the slow ones: real projects, packages, clusters
#   make lint, make fuzz, make bench
#
# LLVM=N chooses the version for tests, fuzzers and benchmarks. PACKAGES=no installs nothing.

BUILD ?= build
PREFIX ?= /usr/local
LLVM ?= 19
PACKAGES ?= yes
JOBS ?= $(shell nproc)
TESTS ?= test
CMAKE_FLAGS ?=
LIT_FLAGS ?=
FUZZ_FLAGS ?=
BENCH_FLAGS ?=

export CMAKE_GENERATOR ?= Ninja
need = $(if $(filter no,$(PACKAGES)),,@cmake/install-packages.sh build $(1))
need_node = $(if $(filter no,$(PACKAGES)),,@cmake/install-node-packages.sh $(BUILD)/node)
configure = cmake -S . -B $(1) --log-level=WARNING $(2) $(CMAKE_FLAGS)
compile = cmake --build $(1) --parallel $(JOBS)
built_targets = $(notdir $(wildcard $(BUILD)/lib/tally/*))
sysroots = $(if $(filter no,$(PACKAGES)),,@cmake/install-sysroots.sh $(abspath $(BUILD))/sysroots)
QUICK_PACKAGES = quick llvm llvm=$(LLVM) llvm-quick=$(LLVM)
TEST_PACKAGES = $(QUICK_PACKAGES) test llvm-test=$(LLVM)
lit = $(BUILD)/lit -v -j$(JOBS) -Dllvm=$(LLVM) $(LIT_FLAGS)

# Regular expressions over the tests' paths: those of `make quick`, and the exceptions to them.
QUICK = unit/|passes/|e2e/rules/|e2e/build/wrapper|tools/(reading|annotate)/|runtime/(api|exec|fork|keys|paths)[.]
NOT_QUICK = coroutines|links-when-optimized|many-rules|other-(instrumentation|passes)|sanitizers

.PHONY: all runtime demo install deb quick test test-integration lint fuzz bench clean test-build
.NOTPARALLEL:

all:
	$(call need,llvm)
	$(call configure,$(BUILD))
	$(call compile,$(BUILD))
	$(foreach target,$(built_targets),cmake/build-runtime.sh $(BUILD) $(target) &&) true

runtime:
	$(if $(TARGET),,$(error name a target, as in: make runtime TARGET=riscv64-linux-gnu))
	cmake/build-runtime.sh $(BUILD) $(TARGET) $(TARGET_CC)

demo: all
	$(call need,demo)
	docs/examples/demo.sh $(BUILD)/bin/tally $(BUILD)/demo

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

deb: all
	$(call need,deb)
	cd $(BUILD) && cpack

test-build:
	$(call need,$(QUICK_PACKAGES))
	$(call configure,$(BUILD),-DTALLY_TESTS=ON)
	$(call compile,$(BUILD))

quick: test-build
	$(lit) --filter='$(QUICK)' --filter-out='$(NOT_QUICK)' test

test: test-build
	$(call need,$(TEST_PACKAGES))
	$(sysroots)
	$(need_node)
	$(lit) $(TESTS)

test-integration: test-build
	$(call need,$(TEST_PACKAGES) integration)
	$(if $(filter no,$(PACKAGES)),,@cmake/install-spark.sh $(abspath $(BUILD))/spark)
	$(sysroots)
	$(lit) -Dintegration=1 test/integration

lint: test-build
	$(call need,$(TEST_PACKAGES) lint)
	$(need_node)
	.ci/lint.py $(BUILD)

fuzz:
	$(call need,$(TEST_PACKAGES))
	CC=clang-$(LLVM) CXX=clang++-$(LLVM) $(call configure,$(BUILD)/fuzz,-DTALLY_TESTS=ON \
	  -DTALLY_FUZZ=ON -DTALLY_LLVM_VERSIONS=$(LLVM))
	$(call compile,$(BUILD)/fuzz) --target fuzzers
	test/fuzz/run.py $(BUILD)/fuzz $(FUZZ_FLAGS)

bench:
	$(call need,bench llvm=$(LLVM) llvm-quick=$(LLVM) llvm-test=$(LLVM))
	$(call configure,$(BUILD),-DTALLY_TESTS=ON)
	$(call compile,$(BUILD))
	TALLY_BUILD=$${TALLY_BUILD:-$(BUILD)} TALLY_LLVM=$(LLVM) \
	  python3 test/bench/run.py --folder $(BUILD)/bench $(BENCH_FLAGS)

clean:
	rm -rf $(BUILD)
