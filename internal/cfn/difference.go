package cfn

import (
	"slices"
	"strconv"
)

// Difference gives the path of the first place at which two templates differ, such as Resources.Queue.Properties; empty if
// there is none. Layout, comments, the order of keys, the Description and the template's own Metadata deploy nothing, so do not count.
func (t *Template) Difference(other *Template) string {
	for _, section := range slices.Concat(t.root.Keys, other.root.Keys) {
		if section == "Description" || section == "Metadata" {
			continue
		}
		if below, differs := difference(t.root.Field(section), other.root.Field(section)); differs {
			return section + below
		}
	}
	return ""
}

func difference(a, b *Node) (path string, differs bool) {
	if a == nil || b == nil {
		return "", a != b
	}
	if a.Kind != b.Kind || a.Text != b.Text || a.Kind == List && len(a.Items) != len(b.Items) {
		return "", true
	}
	for i, item := range a.list() {
		if below, differs := difference(item, b.Items[i]); differs {
			return "[" + strconv.Itoa(i) + "]" + below, true
		}
	}
	for key, value := range a.Fields() {
		if below, differs := difference(value, b.Field(key)); differs {
			return "." + key + below, true
		}
	}
	for key := range b.Fields() {
		if a.Field(key) == nil {
			return "." + key, true
		}
	}
	return "", false
}
