package notify

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/amiroll/amiroll/internal/rollout"
	"github.com/amiroll/amiroll/internal/safetext"
)

// Amazon Q Developer's limits for a custom notification, in characters.
const (
	longestTitle       = 250
	longestDescription = 8000
	longestStep        = 350
	longestKeyword     = 75
)

// customNotification is what Amazon Q Developer takes for Slack and Teams.
type customNotification struct {
	Version string `json:"version"`
	Source  string `json:"source"`
	Content struct {
		TextType    string   `json:"textType"`
		Title       string   `json:"title"`
		Description string   `json:"description"`
		NextSteps   []string `json:"nextSteps"`
		Keywords    []string `json:"keywords"`
	} `json:"content"`
	Metadata struct {
		ThreadID            string `json:"threadId"`
		Summary             string `json:"summary"`
		EnableCustomActions bool   `json:"enableCustomActions"`
	} `json:"metadata"`
}

// inert takes the meaning from all that can mention somebody or hide a link, in Slack's dialect and in Teams'.
var inert = strings.NewReplacer("@", "＠", "<", "‹", ">", "›", "&", "＆", "](", "] (")

func chatText(text string, limit int) string { return cut(inert.Replace(safetext.Line(text)), limit) }

// cut counts bytes, which are never fewer than characters however those are counted.
func cut(text string, limit int) string {
	const ellipsis = "..."
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}

func (n note) chat() string {
	const longestReason, longestFact = 3000, 1000
	message := customNotification{Version: "1.0", Source: "custom"}
	content, metadata := &message.Content, &message.Metadata
	content.TextType, content.Title = "client-markdown", chatText(n.headline()+" ("+n.where()+")", longestTitle)
	paragraphs := []string{chatText(n.Reason, longestReason)}
	// A step that was cut short could hold half a command.
	if remedy := chatText(n.aimed(n.Remedy), longestReason); len(remedy) > longestStep {
		paragraphs = append(paragraphs, "What to do: "+remedy)
	} else if remedy != "" {
		content.NextSteps = append(content.NextSteps, remedy)
	}
	content.NextSteps = append(content.NextSteps, chatText("See "+n.more()+".", longestStep))
	var facts []string
	for _, fact := range n.facts() {
		facts = append(facts, "• "+fact[0]+": "+chatText(fact[1], longestFact))
	}
	content.Description = cut(strings.Join(append(paragraphs, strings.Join(facts, "\n")), "\n\n"), longestDescription)
	for _, keyword := range []string{string(n.Severity), n.install.Account(), n.install.Region()} {
		content.Keywords = append(content.Keywords, chatText(keyword, longestKeyword))
	}
	metadata.ThreadID, metadata.Summary = n.thread(), content.Title
	encoded, _ := json.Marshal(message) // only strings
	return string(encoded)
}

// thread is the same for all that is said of one rollout. Any other event begins its own.
func (n note) thread() string {
	about := cmp.Or(n.Rollout, n.ID)
	if n.Kind == rollout.EventStopped && n.Rollout == "" && n.Origin != nil {
		// One request may be refused by a whole fleet.
		about, n.Workload = n.Origin.ID, ""
	}
	sum := sha256.Sum256(fmt.Appendln(nil, n.install.TopicARN, n.Workload, about))
	return fmt.Sprintf("amiroll-%x", sum[:12])
}
