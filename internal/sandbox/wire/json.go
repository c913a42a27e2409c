package wire

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/aws/smithy-go"
)

// jsonRequest is in awsJson 1.0 or 1.1, which differ only in their content type.
type jsonRequest struct {
	service, name, contentType string
	body                       []byte
}

func newJSON(r *http.Request, body []byte) jsonRequest {
	target, name, _ := strings.Cut(r.Header.Get("X-Amz-Target"), ".")
	return jsonRequest{serviceOfTarget(target), name, cmp.Or(r.Header.Get("Content-Type"), "application/x-amz-json-1.1"), body}
}

func (j jsonRequest) operation() (service, name string) { return j.service, j.name }

func (j jsonRequest) read(input reflect.Value) error {
	if len(j.body) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(j.body))
	decoder.UseNumber()
	var tree any
	if err := decoder.Decode(&tree); err != nil {
		return err
	}
	return fill(input, tree)
}

func (j jsonRequest) answer(w http.ResponseWriter, output reflect.Value) {
	tree := treeOf(output, func(at time.Time) any { return epochSeconds(at) })
	if j.service == "ecs" {
		tree = inCamelCase(tree)
	}
	sendJSON(w, http.StatusOK, j.contentType, tree)
}

// inCamelCase names members as ECS does. None of its answers here holds a map, whose keys would have to stay.
func inCamelCase(tree any) any {
	switch tree := tree.(type) {
	case []any:
		for i, item := range tree {
			tree[i] = inCamelCase(item)
		}
	case map[string]any:
		members := map[string]any{}
		for name, member := range tree {
			members[strings.ToLower(name[:1])+name[1:]] = inCamelCase(member)
		}
		return members
	}
	return tree
}

func (j jsonRequest) refuse(w http.ResponseWriter, status int, refusal smithy.APIError) {
	addQueryCode(w, j.service, refusal)
	sendJSON(w, status, j.contentType, errorTree(refusal))
}

// errorTree has the message under both spellings, as the services' error shapes differ in that.
func errorTree(refusal smithy.APIError) map[string]any {
	return map[string]any{"__type": shapeOf(refusal), "message": refusal.ErrorMessage(), "Message": refusal.ErrorMessage()}
}

func sendJSON(w http.ResponseWriter, status int, contentType string, tree any) {
	body, err := json.Marshal(tree)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	send(w, status, contentType, body)
}
