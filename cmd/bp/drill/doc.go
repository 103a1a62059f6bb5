// Package drill holds no code, only tests that put the real bp through
// crashes, full disks and long use. The build tag "drill" selects their long forms.
package drill
