package topic

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"
)

// Chatted is the journal's fact for a message to the chat topic, as Amazon Q Developer reads it.
type Chatted struct {
	Thread      string   `json:"thread"`
	Title       string   `json:"title"`
	Description string   `json:"description"`
	NextSteps   []string `json:"next_steps"`
	// Dropped is why it reaches no channel. SNS takes it all the same.
	Dropped string `json:"dropped,omitempty"`
}

func (c Chatted) String() string { return "chat: " + c.Title }

func readChat(message string) Chatted {
	var custom struct {
		Version, Source string
		Content         struct {
			TextType, Title, Description string
			NextSteps, Keywords          []string
		}
		Metadata struct{ ThreadID string }
	}
	err := json.Unmarshal([]byte(message), &custom)
	content := custom.Content
	within := func(field string, limit int, texts ...string) error {
		if slices.ContainsFunc(texts, func(text string) bool { return utf8.RuneCountInString(text) > limit }) {
			return fmt.Errorf("%s is over %d characters", field, limit)
		}
		return nil
	}
	if err == nil && (custom.Version != "1.0" || custom.Source != "custom" || content.Description == "" || (content.TextType != "" && content.TextType != "client-markdown")) {
		err = errors.New("it is not a custom notification")
	}
	err = errors.Join(err, within("the title", 250, content.Title), within("the description", 8000, content.Description),
		within("a next step", 350, content.NextSteps...), within("a keyword", 75, content.Keywords...))
	fact := Chatted{Thread: custom.Metadata.ThreadID, Title: content.Title, Description: content.Description, NextSteps: content.NextSteps}
	if err != nil {
		fact.Dropped = err.Error()
	}
	return fact
}
