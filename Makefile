PREFIX ?= /usr/local
SITE := server/site/built
# With the same flags everywhere, builds, tests and the linter share compiled packages.
export CGO_ENABLED := 0
export GOFLAGS := -trimpath
PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64

.PHONY: serve build install release test real sim sim-bugs fuzz bench lint clean

serve: build
	bin/slotlab serve

build:
	go run ./server/site/build $(SITE_FLAGS) $(SITE)
	go build -ldflags='-s -w' -o bin/slotlab ./server/cmd/slotlab
	rm -rf dist && cp -R $(SITE) dist && rm dist/.keep

install: build
	mkdir -p '$(PREFIX)/bin'
	install -m 755 bin/slotlab '$(PREFIX)/bin/slotlab'

release: SITE_FLAGS := -brotli
release: build
	go run ./server/cmd/release release $(PLATFORMS)

# Many tests mostly wait, so more packages run at once than there may be cores, the longest first.
# `make lint` vets.
test:
	go test -vet=off -p 3 ./server/browsertest ./...

real:
	go run ./server/cmd/real $(REAL_FLAGS)

sim:
	go test ./core/swarm -v -timeout 0 -run '^TestSwarm$$' $(if $(SEED),-first $(SEED) -seeds 1,-seeds $(or $(SEEDS),10000))

sim-bugs:
	go test ./core/swarm -v -timeout 0 -run '^TestPlantedBugsAreCaught$$' -plant

# Go fuzzes one target at a time. Unless told, it spends up to a minute on shrinking each new input.
fuzz:
	@grep -ro '^func Fuzz[A-Za-z]*$(FUZZ)[A-Za-z]*' --include='*_test.go' . | while IFS=': ' read -r file _ target; do \
		echo "$$file $$target"; \
		go test "$$(dirname $$file)" -run '^$$' -fuzz "^$$target$$" -fuzztime $(or $(FUZZTIME),10m) -fuzzminimizetime 200x $(FUZZ_FLAGS) || exit; \
	done

# One package at a time, so that none disturbs another.
bench:
	go test -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchtime 1x -timeout 1h ./server/bench ./core/lab ./server/browsertest

lint:
	go vet ./...
	GOOS=js GOARCH=wasm go vet ./...
	golangci-lint run
	GOOS=js GOARCH=wasm golangci-lint run

clean:
	rm -rf bin dist release $(SITE)/*
