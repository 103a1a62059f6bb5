package looker

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bp/devtools"
	"bp/internal/fault"
)

// address is a report's URL, [/u/N][/embed]/reporting/ID[/page/CODE][/edit], taken apart.
type address struct {
	url      url.URL
	root     string // the path up to the report's id
	reportID string // empty in a short link, which redirects to the report
	pageCode string
	editing  bool
}

func parseAddress(typed string) (address, error) {
	complete, err := devtools.NormalizeURL(typed)
	if err != nil {
		return address{}, err
	}
	notReport := fault.Usage.Errorf("%q is not the address of a report; it should look like https://lookerstudio.google.com/reporting/ID", typed)
	parsed, err := url.Parse(complete)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return address{}, notReport
	}
	// With a fragment, going to the same address again would not reload it.
	parsed.Fragment, parsed.RawFragment, parsed.RawPath = "", "", ""
	parts := strings.Split(strings.Trim(parsed.Path, "/"), "/")
	at := slices.IndexFunc(parts, func(part string) bool { return part == "reporting" || part == "s" || part == "open" })
	// Opening /reporting/create would make a new report.
	if at < 0 || at+1 == len(parts) || parts[at+1] == "" || parts[at+1] == "create" {
		return address{}, notReport
	}
	found := address{url: *parsed}
	if parts[at] != "reporting" {
		return found, nil
	}
	found.root, found.reportID = "/"+strings.Join(parts[:at+2], "/"), parts[at+1]
	rest := parts[at+2:]
	if len(rest) >= 2 && rest[0] == "page" {
		found.pageCode, rest = rest[1], rest[2:]
	}
	found.editing = slices.Contains(rest, "edit")
	return found, nil
}

func (a address) String() string { return a.url.String() }

// ofPage keeps the account, the mode and the query, which may hold the viewer's filters.
func (a address) ofPage(id string) string {
	a.url.Path = a.root + "/page/" + pageCode(id)
	if a.editing {
		a.url.Path += "/edit"
	}
	return a.String()
}

// pageCode spells a page's id as URLs do: a number in base 62, lowest digit first.
func pageCode(id string) string {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	number, err := strconv.ParseUint(id, 10, 64)
	if err != nil {
		return id
	}
	var code []byte
	for ; number > 0 || code == nil; number /= 62 {
		code = append(code, digits[number%62])
	}
	return string(code)
}
