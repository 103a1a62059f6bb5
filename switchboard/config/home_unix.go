//go:build unix

package config

func systemHome() string { return "" }
