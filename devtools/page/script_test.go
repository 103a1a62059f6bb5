package page

import (
	"strings"
	"testing"
)

func TestOnlyCommentsAndIndentationAreLeftOutOfTheScript(t *testing.T) {
	t.Parallel()
	const file = `// About the file.

/**
 * @param {number} a
 */
function area(a) {
  /** @type {Element} */ (a).focus();
  const address = "https://example.com/*"; // stays
  return a
    * 2;
}
`
	const want = `function area(a) {
 (a).focus();
const address = "https://example.com/*"; // stays
return a
* 2;
}
`
	var got strings.Builder
	if writeCode(&got, file); got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}
