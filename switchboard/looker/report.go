package looker

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// report is what getReport says of a report.
type report struct {
	id    string
	name  string
	pages []reportPage
}

type reportPage struct {
	id     string
	name   string
	hidden bool
	charts []string // the ids of the components that should ask for data
}

type reportConfig struct {
	Shareable struct {
		Name         string `json:"name"`
		Downloadable *bool  `json:"downloadable"`
	} `json:"shareable"`
	Pages []struct {
		ID     scalar `json:"pageId"`
		Layout layout `json:"page"`
	} `json:"page"`
	EveryPage  layout `json:"report"`
	Navigation any    `json:"navigationInfo"`
}

type layout struct {
	Components []struct {
		ID   string `json:"componentId"`
		Type string `json:"type"`
	} `json:"componentConfig"`
	Groups []layout `json:"groupConfig"`
}

// parseReport reads getReport's reply, and fails if the owner forbids downloads.
func parseReport(body []byte, at address) (report, error) {
	reply, err := decodeReply[struct {
		Draft     *reportConfig `json:"reportConfig"`
		Published struct {
			Config *reportConfig `json:"reportConfig"`
		} `json:"publishedReportRevision"`
	}](body)
	if err != nil {
		return report{}, err
	}
	draft, shown := reply.Draft, reply.Published.Config
	if draft == nil {
		return report{}, unknownShape("no reportConfig")
	}
	if shown == nil || at.editing {
		shown = draft
	}
	if draft.forbidsDownloads() || shown.forbidsDownloads() {
		return report{}, errors.New("its owner has turned downloads off; ask them to allow downloads, or for the data")
	}
	if len(shown.Pages) == 0 {
		return report{}, unknownShape("no pages")
	}
	menu := map[string]reportPage{}
	readMenu(draft.Navigation, false, menu)
	readMenu(shown.Navigation, false, menu)
	found := report{id: at.reportID, name: draft.Shareable.Name}
	for _, config := range shown.Pages {
		if config.ID == "" {
			return report{}, unknownShape("a page with no id")
		}
		page := menu[string(config.ID)]
		page.id = string(config.ID)
		if page.name == "" {
			page.name = page.id
		}
		page.charts = slices.Concat(config.Layout.charts(), shown.EveryPage.charts())
		found.pages = append(found.pages, page)
	}
	return found, nil
}

func (c *reportConfig) forbidsDownloads() bool {
	return c.Shareable.Downloadable != nil && !*c.Shareable.Downloadable
}

// readMenu finds pages at any depth. Those in a hidden section are hidden too.
func readMenu(node any, hidden bool, menu map[string]reportPage) {
	switch node := node.(type) {
	case []any:
		for _, child := range node {
			readMenu(child, hidden, menu)
		}
	case map[string]any:
		hidden = hidden || node["hiddenFromViewer"] == true
		name, _ := node["displayName"].(string)
		switch id := node["pageId"].(type) {
		case string:
			menu[id] = reportPage{name: name, hidden: hidden}
		case float64:
			menu[strconv.FormatFloat(id, 'f', -1, 64)] = reportPage{name: name, hidden: hidden}
		}
		for _, child := range node {
			readMenu(child, hidden, menu)
		}
	}
}

func (l layout) charts() []string {
	var ids []string
	for _, component := range l.Components {
		if !isDecoration(component.Type) {
			ids = append(ids, component.ID)
		}
	}
	for _, group := range l.Groups {
		ids = append(ids, group.charts()...)
	}
	return ids
}

// isDecoration knows some components that need no data. One that it misses costs only a wait.
func isDecoration(componentType string) bool {
	return slices.Contains([]string{"description", "text", "image", "shape", "rectangle", "circle"}, strings.TrimPrefix(componentType, "simple-"))
}

// folderName is the default place for the files. Source names are often those
// of uploaded files, so the working directory itself would put those at risk.
func (r report) folderName() string {
	return fileStem("looker-"+r.name) + "-" + fileStem(r.id[:min(len(r.id), 8)])
}
