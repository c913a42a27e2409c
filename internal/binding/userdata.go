package binding

import (
	"encoding/base64"
	"regexp"
	"slices"

	"github.com/amiroll/amiroll/internal/cfn"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata"
	"github.com/amiroll/amiroll/internal/cloudinit/userdata/calls"
)

var anyDynamicReference = regexp.MustCompile(`\{\{resolve:[^{}\n]*\}\}`)

// UserData gives, by logical id, each text that a launch template's or configuration's user data may be.
// It is for templates that are not deployed: a live one's user data is read from EC2.
func UserData(template *cfn.Template, env cfn.Env) map[string][]userdata.Sketch {
	r := reader{template.Bind(env)}
	sketches := map[string][]userdata.Sketch{}
	for _, source := range r.Resources {
		if source.Type != templateType && source.Type != configurationType {
			continue
		}
		node := r.Find(source.Properties, "UserData")
		if source.Type == templateType {
			node = r.Find(source.Properties, "LaunchTemplateData", "UserData")
		}
		if inner := node.Field("Fn::Base64"); inner != nil {
			node = inner
		}
		for _, value := range r.launchData(source, "UserData").Possible() {
			text := sketch(value)
			if decoded, err := base64.StdEncoding.DecodeString(text); err == nil {
				text = string(decoded)
			}
			if value.Kind != cfn.Absent {
				sketches[source.LogicalID] = append(sketches[source.LogicalID], userdata.Sketch{
					Text:     anyDynamicReference.ReplaceAllString(text, calls.Unknown),
					Unmarked: value.Kind == cfn.Unknown && (node == nil || r.leavesNoMark(node)),
				})
			}
		}
	}
	return sketches
}

// leavesNoMark reports whether a node has an unknown part that its sketch leaves out, or leaves unencoded.
func (r reader) leavesNoMark(node *cfn.Node) bool {
	node = r.Find(node)
	if node == nil {
		return false
	}
	value := r.Eval(node)
	if value.Kind == cfn.Unknown && (value.Text == "" || node.Field("Fn::Base64") != nil) {
		return true
	}
	return !value.Known() && slices.ContainsFunc(node.Items, r.leavesNoMark)
}
