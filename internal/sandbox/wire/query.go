package wire

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"

	"github.com/aws/smithy-go"
)

// versions tells the services on the query protocol apart.
var versions = map[string]string{
	"2011-01-01": "autoscaling", "2010-05-15": "cloudformation", "2010-08-01": "cloudwatch",
	"2016-11-15": "ec2", "2010-03-31": "sns", "2012-11-05": "sqs", "2011-06-15": "sts", "2010-05-08": "iam",
	"2012-06-01": "elasticloadbalancing", "2015-12-01": "elasticloadbalancing",
}

const deepestKey = 32

// queryRequest is in the query protocol, or in EC2's dialect of it.
type queryRequest struct {
	service, name string
	form          url.Values
}

// newQuery returns nil unless the request names an action.
func newQuery(r *http.Request, body []byte) protocol {
	form, err := url.ParseQuery(cmp.Or(string(body), r.URL.RawQuery))
	if err != nil || !form.Has("Action") {
		return nil
	}
	version := form.Get("Version")
	request := queryRequest{cmp.Or(versions[version], "version "+version), form.Get("Action"), form}
	form.Del("Action")
	form.Del("Version")
	return request
}

func (q queryRequest) operation() (service, name string) { return q.service, q.name }

func (q queryRequest) read(input reflect.Value) error {
	root := map[string]any{}
	for key := range q.form {
		parts, branch := strings.Split(key, "."), root
		if len(parts) > deepestKey {
			return errors.New("a parameter's name has too many parts")
		}
		for _, part := range parts[:len(parts)-1] {
			next, ok := branch[part].(map[string]any)
			if !ok {
				next = map[string]any{}
				branch[part] = next
			}
			branch = next
		}
		branch[parts[len(parts)-1]] = q.form.Get(key)
	}
	return fill(input, unflatten(root))
}

// unflatten turns numbered keys into lists, and drops the protocol's "member" and "entry" levels.
func unflatten(tree any) any {
	branch, ok := tree.(map[string]any)
	if !ok {
		return tree
	}
	for name, child := range branch {
		branch[name] = unflatten(child)
	}
	if members, isList := branch["member"].([]any); isList {
		return members
	}
	if entries, isMap := branch["entry"].([]any); isMap {
		return mapOfEntries(entries)
	}
	var items []any
	for branch[strconv.Itoa(len(items)+1)] != nil {
		items = append(items, branch[strconv.Itoa(len(items)+1)])
	}
	if len(items) > 0 && len(items) == len(branch) {
		return items
	}
	return branch
}

func mapOfEntries(entries []any) map[string]any {
	members := map[string]any{}
	for _, each := range entries {
		entry, _ := each.(map[string]any)
		if key, ok := entry["key"].(string); ok {
			members[key] = entry["value"]
		} else if name, ok := entry["Name"].(string); ok { // SNS's message attributes
			members[name] = entry["Value"]
		}
	}
	return members
}

func (q queryRequest) answer(w http.ResponseWriter, output reflect.Value) {
	document := xmlWriter{ec2: q.service == "ec2"}
	document.within(q.name+"Response", func() {
		if document.ec2 {
			document.text("requestId", requestID)
			document.content(output)
			return
		}
		document.within(q.name+"Result", func() { document.content(output) })
		document.within("ResponseMetadata", func() { document.text("RequestId", requestID) })
	})
	send(w, http.StatusOK, "text/xml", document.Bytes())
}

func (q queryRequest) refuse(w http.ResponseWriter, status int, refusal smithy.APIError) {
	var document xmlWriter
	details := func() {
		document.within("Error", func() {
			document.text("Type", blame(refusal))
			document.text("Code", refusal.ErrorCode())
			document.text("Message", refusal.ErrorMessage())
		})
	}
	if q.service == "ec2" {
		document.within("Response", func() {
			document.within("Errors", details)
			document.text("RequestID", requestID)
		})
	} else {
		document.within("ErrorResponse", func() {
			details()
			document.text("RequestId", requestID)
		})
	}
	send(w, status, "text/xml", document.Bytes())
}
