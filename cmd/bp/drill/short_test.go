//go:build linux && !drill

package drill

const long = false
