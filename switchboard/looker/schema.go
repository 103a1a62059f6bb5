package looker

import (
	"cmp"
	"strings"
)

type field struct {
	Name        string `json:"name"`
	DisplayName string `json:"displayName"`
}

func (f field) label() string { return cmp.Or(f.DisplayName, f.Name) }

// schema is the fields of a data source.
type schema struct {
	dimensions  []field
	recordCount string   // the field's name; empty if the source has none
	metrics     []string // the labels of the other metrics
}

func parseSchema(body []byte) (schema, error) {
	reply, err := decodeReply[struct {
		Schema struct {
			Dimensions []field `json:"dimensions"`
			Metrics    []field `json:"metrics"`
		} `json:"schema"`
	}](body)
	if err != nil {
		return schema{}, err
	}
	const recordCountPrefix = "datastudio_record_count"
	var found schema
	for _, dimension := range reply.Schema.Dimensions {
		if dimension.Name == "" {
			return schema{}, unknownShape("a field with no name")
		}
		found.dimensions = append(found.dimensions, dimension)
	}
	if len(found.dimensions) == 0 {
		return schema{}, unknownShape("a schema with no dimensions")
	}
	for _, metric := range reply.Schema.Metrics {
		if strings.HasPrefix(metric.Name, recordCountPrefix) {
			found.recordCount = metric.Name
		} else {
			found.metrics = append(found.metrics, metric.label())
		}
	}
	return found, nil
}

// labelOf returns the name that people know a field by.
func (s schema) labelOf(name string) string {
	for _, dimension := range s.dimensions {
		if dimension.Name == name {
			return dimension.label()
		}
	}
	return name
}

// parseSourceNames reads getClaimedDatasources. Names are a nicety, so a reply that it cannot read gives none.
func parseSourceNames(body []byte) map[string]string {
	reply, _ := decodeReply[struct {
		Sources []struct {
			Info struct {
				ID   string `json:"id"`
				Name string `json:"name"`
			} `json:"basicEntityInfo"`
		} `json:"claimedDatasources"`
	}](body)
	names := map[string]string{}
	for _, source := range reply.Sources {
		names[source.Info.ID] = source.Info.Name
	}
	return names
}
