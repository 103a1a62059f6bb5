// Package wine runs the Windows build under Wine, for `make wine`. Its tests need the build tag "wine".
package wine
