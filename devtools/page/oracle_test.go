package page_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"bp/devtools/browsertest"
)

// controlRoles maps the controls of Chromium's accessibility tree to their ARIA roles.
func controlRoles() map[string]string {
	roles := map[string]string{"DisclosureTriangle": "button", "DisclosureTriangleGrouped": "button"}
	for _, role := range strings.Fields("button link checkbox radio switch tab option treeitem menuitem menuitemcheckbox menuitemradio textbox searchbox combobox listbox slider spinbutton") {
		roles[role] = role
	}
	for _, role := range strings.Fields("doc-backlink doc-biblioref doc-glossref doc-noteref") {
		roles[role] = "link"
	}
	return roles
}

func control(role, name string) string {
	return fmt.Sprintf("%s %q", role, strings.Join(strings.Fields(name), " "))
}

func (d *driver) controlsInSnapshot() map[string]int {
	d.Helper()
	roles, counts := controlRoles(), map[string]int{}
	for _, match := range regexp.MustCompile(`(?m)^ +(\w+)(?: ("(?:[^"\\]|\\.)*"))?`).FindAllStringSubmatch(d.snapshot(), -1) {
		var name string
		_ = json.Unmarshal([]byte(match[2]), &name) // a line may have none
		if roles[match[1]] != "" {
			counts[control(match[1], name)]++
		}
	}
	return counts
}

func (d *driver) controlsInTree() (controls []string) {
	d.Helper()
	conn, err := d.browser.DialTarget(d.Context(), d.id)
	must(d, err)
	defer conn.Close()
	var tree struct {
		Nodes []struct {
			NodeID, ParentID string
			Ignored          bool
			Role, Name       struct{ Value string }
		}
	}
	must(d, conn.Call(d.Context(), "Accessibility.getFullAXTree", nil, &tree))
	roles := controlRoles()
	inDate := map[string]bool{}
	for _, node := range tree.Nodes {
		// The snapshot has a date as one field, which is filled whole. The tree has the browser's own parts of it.
		inDate[node.NodeID] = inDate[node.ParentID] || node.Role.Value == "Date"
		if node.Role.Value == "Date" {
			node.Role.Value = "textbox"
		}
		if role := roles[node.Role.Value]; role != "" && !node.Ignored && !inDate[node.ParentID] {
			controls = append(controls, control(role, node.Name.Value))
		}
	}
	return controls
}

// compareWithChromium counts the controls in the main document's accessibility
// tree, and lists those that the snapshot lacks and those that only it has.
func (d *driver) compareWithChromium() (total int, missed, extra []string) {
	d.Helper()
	var ours map[string]int
	var theirs []string
	// An application adds controls in its own time, so the tree counts only between two snapshots that agree.
	browsertest.Eventually(d, "the page to hold still", func() bool {
		before := d.controlsInSnapshot()
		theirs, ours = d.controlsInTree(), d.controlsInSnapshot()
		return maps.Equal(before, ours)
	})
	for _, key := range theirs {
		if ours[key]--; ours[key] < 0 {
			missed = append(missed, key)
		}
	}
	for key, count := range ours {
		if count > 0 {
			extra = append(extra, key)
		}
	}
	slices.Sort(extra)
	return len(theirs), missed, extra
}
