// Package calls finds, in the scripts of a boot, the calls that a launch hook bears on. It runs nothing.
//
// A Reader reduces texts to a Script, which can be stored. Follow joins a user data's Script with
// those of the AWS::CloudFormation::Init that it runs.
//
// A call counts if the boot waits for it: in a script, a function that is called, a file that is written and then run,
// or a unit that is started without --no-block. A file that is only written, such as a cron job, does not.
package calls

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"regexp"
	"strings"
)

// Script is what one user data, or one config of an Init, does. It holds none of their text,
// but for the resource and the configSets that cfn-init is given.
type Script struct {
	Digest string `json:"digest,omitempty"`
	Steps  []Step `json:"steps,omitempty"`
	// Files are those that it writes, and that would matter if another script ran them.
	Files []File `json:"files,omitempty"`
}

// File is a script, a unit or a function, which does nothing until a Step runs it.
type File struct {
	Path  Path   `json:"path"`
	Steps []Step `json:"steps"`
}

// Step is one thing that a script does and waits for. One of Call, Init and Run is set.
type Step struct {
	// Call is a name in the catalogue.
	Call string  `json:"call,omitempty"`
	Init InitRun `json:"init,omitzero"`
	Run  Path    `json:"run,omitzero"`
	How  Manner  `json:"how,omitempty"`
	// Line is the user data's. It is not stored.
	Line int `json:"-"`
}

// Manner is what surrounds a step. A step inherits that of the step that runs its file.
type Manner uint8

// The manners.
const (
	// Tolerated means that its failure is ignored, as behind || true.
	Tolerated Manner = 1 << iota
	// Awaited means that the script repeats it until, or fails unless, the answer is right.
	Awaited
	// OnState means that the answer is compared with a lifecycle state.
	OnState
)

// InitRun is a call of cfn-init.
type InitRun struct {
	// Stack is a digest of the stack's name. Any of the three may be Unknown.
	Stack    string `json:"stack"`
	Resource string `json:"resource"`
	// Sets are separated by commas.
	Sets string `json:"sets"`
}

// Unknown stands for what only the instance can work out.
const Unknown = "\ue001"

func known(text string) bool { return !strings.Contains(text, Unknown) }

// Names reports whether cfn-init is given this stack.
func (i InitRun) Names(stack string) bool { return i.Stack == Digest(stack) }

// Path is a file's place, as digests. Dir is empty where it is not known.
type Path struct {
	Name string `json:"name"`
	Dir  string `json:"dir,omitempty"`
}

var absolute = regexp.MustCompile(`^(/|[a-z]:/)`)

func pathOf(text string) Path {
	text = path.Clean(strings.ToLower(strings.ReplaceAll(text, `\`, "/")))
	dir, name := path.Split(text)
	if !absolute.MatchString(dir) || !known(dir) {
		return Path{Name: Digest(name)}
	}
	return Path{Digest(name), Digest(dir)}
}

func (p Path) mayBe(other Path) bool {
	return p.Name == other.Name && (p.Dir == other.Dir || p.Dir == "" || other.Dir == "")
}

var imageID = regexp.MustCompile(`\bami-[0-9a-f]{8,17}\b`)

// Digest tells texts apart, unless they differ only in AMI ids. It is short, so that it cannot single out a long secret.
func Digest(texts ...string) string {
	hash := sha256.New()
	for _, text := range texts {
		if strings.Contains(text, "ami-") {
			text = imageID.ReplaceAllString(text, "ami")
		}
		hash.Write([]byte(text + "\x00"))
	}
	return hex.EncodeToString(hash.Sum(nil)[:4])
}
