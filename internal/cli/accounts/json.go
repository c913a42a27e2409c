package accounts

import (
	"encoding/json"
	"fmt"
	"maps"
)

type object = map[string]json.RawMessage

// JSON is the one answer as it is, or several merged. The named lists of all are then joined, each item marked with its install,
// account and region. The rest of each answer goes under "installs", with "error" for a place that gave none.
func (all Results[T]) JSON(summary map[string]any, lists ...string) (any, error) {
	if !all.Several() {
		return all[0].Answer, nil
	}
	joined := map[string][]object{"installs": {}}
	for _, list := range lists {
		joined[list] = []object{}
	}
	for _, result := range all {
		marks := object{"install": quoted(result.Name), "account": quoted(result.Account), "region": quoted(result.Region)}
		install := object{}
		switch {
		case result.Err != nil:
			install["error"] = quoted(result.Err.Error())
		case result.SameAs != "":
			install["same_as"] = quoted(result.SameAs)
		default:
			if err := recode(result.Answer, &install); err != nil {
				return nil, err
			}
		}
		for _, list := range lists {
			var items []object
			if err := recode(install[list], &items); err != nil {
				return nil, err
			}
			for _, item := range items {
				maps.Copy(item, marks)
			}
			joined[list] = append(joined[list], items...)
			delete(install, list)
		}
		maps.Copy(install, marks)
		joined["installs"] = append(joined["installs"], install)
	}
	merged := map[string]any{"complete": len(all.Unreached()) == 0}
	maps.Copy(merged, summary)
	for name, items := range joined {
		merged[name] = items
	}
	return merged, nil
}

func quoted(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // a string always can be
	return encoded
}

func recode(from, into any) error {
	encoded, err := json.Marshal(from)
	if err == nil {
		err = json.Unmarshal(encoded, into)
	}
	if err != nil {
		return fmt.Errorf("merging the answers: %w", err)
	}
	return nil
}
