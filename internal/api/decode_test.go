package api_test

import (
	"encoding/binary"
	"errors"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/amiroll/amiroll/internal/api"
)

var mistakes = map[string]string{
	``:                                                                  "must be a JSON object",
	`"status"`:                                                          "must be a JSON object",
	"{\n\"action\": \"status\",\n}":                                     "line 3",
	`{"action":"status"} {"action":"plan"}`:                             "not JSON",
	"{\"reason\":\"caf\xe9\"}":                                          "not UTF-8",
	`{}`:                                                                `no "action"; choose from bypass, cancel`,
	`{"action":"refesh"}`:                                               `did you mean "refresh"`,
	`{"Action":"status"}`:                                               `did you mean "action"?`,
	`{"action":"status","stack":["web"]}`:                               `did you mean "stacks"?`,
	`{"action":"status","stacks":"web"}`:                                `"stacks" has a JSON string where it needs a list`,
	`{"action":"status","all":"true"}`:                                  "without quotes",
	`{"action":"status","action":"plan"}`:                               "given twice",
	`{"action":"status","brief":true}`:                                  `give its "id"`,
	`{"action":"status","limit":-1}`:                                    "1 or more",
	`{"action":"status","tf":{"action":"x"}}`:                           "create, update or delete",
	`{"action":"refresh","all":true}`:                                   `needs a "reason"`,
	`{"action":"pause","all":true,"reason":" "}`:                        `needs a "reason"`,
	`{"action":"refresh","reason":"r"}`:                                 "needs a selector",
	`{"action":"pause","all":false,"reason":"r"}`:                       "needs a selector",
	`{"action":"refresh","all":true,"dryrun":true,"reason":"r"}`:        `did you mean "dry_run"?`,
	`{"action":"refresh","all":true,"stacks":["web"],"reason":"r"}`:     "contradict",
	`{"action":"refresh","stacks":[ ],"policies":["p"],"reason":"r"}`:   `"stacks" is empty`,
	`{"action":"refresh","stacks":["web",""],"reason":"r"}`:             "empty name",
	`{"action":"refresh","all":true,"image":"","reason":"r"}`:           `"image" is empty`,
	`{"action":"refresh","all":true,"image":"ami-123","reason":"r"}`:    "give an AMI id",
	`{"action":"refresh","all":true,"max_parallel":0,"reason":"r"}`:     "1 or more",
	`{"action":"refresh","all":true,"id":"a#b","reason":"r"}`:           "letters, digits",
	`{"action":"cancel","all":true,"force":true,"reason":"r"}`:          `cancel does not take "force"`,
	`{"action":"refresh","all":true,"limit":1,"reason":"r"}`:            "only for a dry run",
	`{"action":"quarantine","reason":"r"}`:                              `needs an "image"`,
	`{"action":"bypass","all":true,"reason":"r"}`:                       `needs "for"`,
	`{"action":"bypass","all":true,"for":"2d","reason":"r"}`:            "1m to 24h",
	`{"action":"bypass","all":true,"for":3600,"reason":"r"}`:            "a duration in quotes",
	`{"action":"bypass","all":true,"for":"1h","end":true,"reason":"r"}`: "contradict",
	`{"action":"wait"}`:                                                 `needs "groups"`,
	`{"action":"wait","instances":["web"]}`:                             "instance ids",
	`{"action":"wait","groups":["g"],"timeout":"x"}`:                    `"timeout"`,
	`{"action":"detach","reason":"` + strings.Repeat("é", 501) + `"}`:   "shorten",
	strings.Repeat(" ", api.MaxRequestSize) + `{"action":"status"}`:     "the limit is 65536",
}

func TestAMistakeIsNamedWithItsFix(t *testing.T) {
	for request, phrase := range mistakes {
		_, err := api.Decode([]byte(request))
		if invalid, is := errors.AsType[*api.InvalidRequestError](err); !is || !strings.Contains(invalid.Message, phrase) {
			t.Errorf("%.80s: got %v, want %q", request, err, phrase)
		}
	}
}

func TestARequestIsReadAsPeopleSaveIt(t *testing.T) {
	const clean = `{"action":"refresh","stacks":["web"],"reason":"Störung"}`
	wide := func(order binary.AppendByteOrder, text string) string {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			encoded = order.AppendUint16(encoded, unit)
		}
		return string(encoded)
	}
	want, _ := api.Decode([]byte(clean))
	for _, variant := range []string{
		"\ufeff" + clean, wide(binary.LittleEndian, "\ufeff"+clean+"\r\n"), wide(binary.BigEndian, "\ufeff"+clean), wide(binary.LittleEndian, clean),
		"\r\n{\r\n\t\"action\": \"refresh \",\r\n\t\"stacks\": [\" web\"], \"image\": null, \"reason\": \"St\\u00f6rung\"}  \r\n",
	} {
		if got, err := api.Decode([]byte(variant)); err != nil || !reflect.DeepEqual(got, want) || got.Reason != "Störung" {
			t.Errorf("%q: got %+v, %v", variant, got, err)
		}
	}
}

func TestErrorTypesAreNamedAsLambdaReportsThem(t *testing.T) {
	for name, err := range map[string]error{api.InvalidRequestType: api.Invalid("x"), api.RefusedType: api.Refused("x"), api.NotReadyType: &api.NotReadyError{}} {
		if got := reflect.TypeOf(err).Elem().Name(); got != name {
			t.Errorf("got %s, want %s", got, name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for request := range mistakes {
		f.Add([]byte(request[:min(len(request), 200)]))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		r, err := api.Decode(payload)
		if _, invalid := errors.AsType[*api.InvalidRequestError](err); err != nil && !invalid {
			t.Fatalf("got %T", err)
		}
		if err == nil && r.Changes() && !r.DryRun && r.Reason == "" {
			t.Fatal("a change with no reason was accepted")
		}
	})
}
