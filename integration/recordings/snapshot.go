package recordings

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/aws/smithy-go"
)

// A snapshot does not name its calls, so a member that only one kind of answer has tells.
var operationsByMember = map[string]string{
	"ExecutionStatus": "DescribeChangeSet", "Stacks": "DescribeStacks", "StackEvents": "DescribeStackEvents",
	"Summaries": "ListChangeSets", "StackResourceSummaries": "ListStackResources", "TemplateBody": "GetTemplate",
}

// A placeholder's colon would be taken for a parameter's version.
var placeholder = regexp.MustCompile(`<([\w-]+):(\d+)>`)

var botoError = regexp.MustCompile(`^An error occurred \((\w+)\) when calling the (\w+) operation: (.*)`)

func appendSnapshots(all []Recording, file string, text []byte) ([]Recording, error) {
	err := eachMember(placeholder.ReplaceAll(text, []byte("<$1-$2>")), func(test string, value json.RawMessage) error {
		var recorded struct {
			Content json.RawMessage `json:"recorded-content"`
		}
		if err := json.Unmarshal(value, &recorded); err != nil {
			return err
		}
		_, test, _ = strings.Cut(test, "::")
		recording := Recording{Name: file + "/" + test}
		err := eachMember(recorded.Content, func(step string, value json.RawMessage) error {
			// amiroll does not ask for property values, which change the listing.
			if answer, is := snapshotAnswer(step, value); is && !strings.HasSuffix(step, "values") {
				recording.Answers = append(recording.Answers, answer)
			}
			return nil
		})
		all = append(all, recording)
		return err
	})
	return all, err
}

func snapshotAnswer(step string, value json.RawMessage) (Answer, bool) {
	var content any
	_ = json.Unmarshal(value, &content) // it has been read as JSON already
	switch content := content.(type) {
	case string:
		if parts := botoError.FindStringSubmatch(content); parts != nil {
			return Answer{Name: step, Operation: parts[2], Refusal: &smithy.GenericAPIError{Code: parts[1], Message: parts[3]}}, true
		}
	case map[string]any:
		if content["StackStatus"] != nil {
			content = map[string]any{"Stacks": []any{content}}
		}
		for member, operation := range operationsByMember {
			if content[member] != nil {
				return answerOf(step, operation, content), true
			}
		}
		return answerOf(step, "", content), content["Error"] != nil
	}
	return Answer{}, false
}
