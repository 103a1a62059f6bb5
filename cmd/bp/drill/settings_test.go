//go:build linux

package drill

import (
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
)

// sized picks the value for this form of the drill.
func sized[T any](inShort, inLong T) T {
	if long {
		return inLong
	}
	return inShort
}

// setting is a number that the environment may override.
func setting(t *testing.T, variable string, usual int) int {
	t.Helper()
	text := os.Getenv(variable)
	if text == "" {
		return usual
	}
	value, err := strconv.Atoi(text)
	if err != nil {
		t.Fatalf("%s must be a whole number, not %q", variable, text)
	}
	return value
}

// seeded returns the drill's dice. A seed repeats its choices, though not the machine's timing.
func seeded(t *testing.T) *rand.Rand {
	t.Helper()
	seed := setting(t, "DRILL_SEED", sized(1, rand.IntN(1_000_000)))
	t.Logf("DRILL_SEED=%d", seed)
	return rand.New(rand.NewPCG(uint64(seed), 0))
}

func pick[T any](dice *rand.Rand, choices ...T) T {
	return choices[dice.IntN(len(choices))]
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
