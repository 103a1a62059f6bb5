//go:build unix

package keyring

func checkDataProtection() error { return nil }
