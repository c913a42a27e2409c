// Package recordings saves AWS's answers, and replays them through amiroll and beside the sandbox's.
package recordings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/smithy-go"
)

// Recording is the answers to one test or step, oldest first.
type Recording struct {
	Name    string
	Answers []Answer
}

// Answer is what one call gave: Data in the shape of the SDK's output, or a Refusal.
type Answer struct {
	Name string
	// Operation is empty where a snapshot does not show it.
	Operation string
	Data      json.RawMessage
	Refusal   *smithy.GenericAPIError

	number int
}

var answerFile = regexp.MustCompile(`^[a-z0-9]+\.([A-Za-z0-9]+)_([0-9]+)\.json$`)

// Load reads two formats: a folder of SERVICE.OPERATION_N.json for each recording, as Recorder and boto3's
// placebo write, and LocalStack's *.snapshot.json. It passes over other files.
func Load(files fs.FS) ([]Recording, error) {
	var all []Recording
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		parts, snapshot := answerFile.FindStringSubmatch(path.Base(name)), strings.HasSuffix(name, ".snapshot.json")
		if err != nil || parts == nil && !snapshot {
			return err
		}
		text, err := fs.ReadFile(files, name)
		switch {
		case err != nil:
		case snapshot:
			all, err = appendSnapshots(all, strings.TrimSuffix(name, ".snapshot.json"), text)
		default:
			all, err = appendAnswer(all, name, parts[1], parts[2], text)
		}
		if err != nil {
			return fmt.Errorf("%s is no recording: %w", name, err)
		}
		return nil
	})
	for _, recording := range all {
		slices.SortStableFunc(recording.Answers, func(a, b Answer) int { return cmp.Compare(a.number, b.number) })
	}
	return all, err
}

func appendAnswer(all []Recording, name, operation, number string, text []byte) ([]Recording, error) {
	var file struct{ Data map[string]any }
	if err := json.Unmarshal(text, &file); err != nil {
		return nil, err
	}
	answer := answerOf(path.Base(name), operation, file.Data)
	answer.number, _ = strconv.Atoi(number) // digits
	at := slices.IndexFunc(all, func(known Recording) bool { return known.Name == path.Dir(name) })
	if at < 0 {
		at, all = len(all), append(all, Recording{Name: path.Dir(name)})
	}
	all[at].Answers = append(all[at].Answers, answer)
	return all, nil
}

func answerOf(name, operation string, data map[string]any) Answer {
	answer := Answer{Name: name, Operation: operation}
	if refusal, refused := data["Error"].(map[string]any); refused {
		answer.Refusal = &smithy.GenericAPIError{Code: fmt.Sprint(refusal["Code"]), Message: fmt.Sprint(refusal["Message"])}
		return answer
	}
	answer.Data = encode(asTheSDKHasIt(data))
	return answer
}

func encode(plain any) []byte {
	text, _ := json.Marshal(plain) // maps, lists and scalars always can be
	return text
}

// someTime takes the place of the times that a snapshot hides.
var someTime = time.Date(2027, 1, 4, 9, 0, 0, 0, time.UTC)

// asTheSDKHasIt turns times into times, and what was parsed back into JSON text.
func asTheSDKHasIt(value any) any {
	switch value := value.(type) {
	case map[string]any:
		if value["__class__"] == "datetime" {
			part := func(name string) int { number, _ := value[name].(float64); return int(number) }
			return time.Date(part("year"), time.Month(part("month")), part("day"), part("hour"), part("minute"), part("second"), 0, time.UTC)
		}
		for key, inner := range value {
			if _, parsed := inner.(map[string]any); parsed && (key == "TemplateBody" || key == "ResourceProperties") {
				inner = string(encode(inner))
			}
			value[key] = asTheSDKHasIt(inner)
		}
	case []any:
		for i, inner := range value {
			value[i] = asTheSDKHasIt(inner)
		}
	case string:
		if value == "datetime" || value == "timestamp" {
			return someTime
		}
	}
	return value
}

// eachMember visits the members of a JSON object in the order of its text.
func eachMember(object []byte, visit func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(object))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('{') {
		return cmp.Or(err, fmt.Errorf("an object was expected, not %v", opening))
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err = cmp.Or(err, decoder.Decode(&value)); err != nil {
			return err
		}
		if err := visit(fmt.Sprint(key), value); err != nil {
			return err
		}
	}
	return nil
}
