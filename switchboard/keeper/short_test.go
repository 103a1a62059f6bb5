//go:build unix && !drill

package keeper_test

const (
	killRounds = 1
	// loginAge leaves room for a machine that other tests keep busy. The drill holds the promise itself.
	loginAge = 3 * promisedAge
)
