package sources

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cairn-app/cairn/backend/fault"
	"github.com/cairn-app/cairn/backend/sources/format"
	"github.com/cairn-app/cairn/backend/sources/github"
	"github.com/cairn-app/cairn/backend/store"
)

// SourceKind says how a source's tasks arrive.
type SourceKind string

// The kinds. A live source that is removed becomes Imported, which keeps the
// memory of what the person dismissed.
const (
	Imported     SourceKind = "imported"
	WatchedFile  SourceKind = "file"
	GitHubIssues SourceKind = "github"
)

// Enum lists the kinds.
func (SourceKind) Enum() []SourceKind { return []SourceKind{Imported, WatchedFile, GitHubIssues} }

// Source is one place that tasks come from.
type Source struct {
	ID        int64               `json:"id"`
	Kind      SourceKind          `json:"kind"`
	Name      string              `json:"name" jsonschema:"Unique; its cards carry it as their source."`
	Format    format.Kind         `json:"format"`
	Path      string              `json:"path"`
	GitHub    *github.IssueFilter `json:"github" gorm:"column:github;serializer:json"`
	DateOrder format.DateOrder    `json:"dateOrder,omitempty"`
	Schedule  string              `json:"schedule" jsonschema:"Cron; empty if it syncs only on request."`
	Cursor    github.Cursor       `json:"-" gorm:"serializer:json"`
	LastSync  *SyncResult         `json:"lastSync" gorm:"serializer:json"`
}

// SyncResult is the outcome of one sync.
type SyncResult struct {
	At time.Time `json:"at"`
	ImportCounts
	ImportID     int64                  `json:"importId" jsonschema:"For import.undo; 0 if nothing changed."`
	Problems     []format.ImportProblem `json:"problems" jsonschema:"The first few."`
	ProblemCount int                    `json:"problemCount"`
	Error        *fault.Error           `json:"error" jsonschema:"Why it failed; the cards are then as they were."`
	RetryAt      *time.Time             `json:"retryAt" jsonschema:"When a rate limit ends."`
}

// saveSource stores a source, and makes a new one's name unique.
func saveSource(tx *store.Tx, source *Source) error {
	for wanted, n := source.Name, 2; source.ID == 0; n++ {
		var taken int64
		if err := tx.Model(&Source{}).Where("name = ?", source.Name).Count(&taken).Error; err != nil {
			return err
		} else if taken == 0 {
			break
		}
		source.Name = wanted + " (" + strconv.Itoa(n) + ")"
	}
	return tx.Save(source).Error
}

// recognise finds the source that a file is a newer state of, or returns fresh.
// The path alone does not tell: downloads get numbered names, folders move, and
// one name serves for unrelated exports.
func recognise(tx *store.Tx, fresh Source, sp *spool) (Source, error) {
	var candidates []Source
	if err := tx.Order("id DESC").Find(&candidates, "format = ?", fresh.Format).Error; err != nil {
		return fresh, err
	}
	best, bestScore := fresh, 0
	for _, candidate := range candidates {
		o, err := overlapWith(tx, candidate.ID, sp)
		if err != nil {
			return fresh, err
		}
		mostly := o.sameTitle*2 > min(o.items, len(sp.entries))
		identical := o.sameTitle == o.items && o.items == len(sp.entries)
		related := o.global || stem(candidate.Name) == stem(fresh.Name) || identical || candidate.Path != "" && !exists(candidate.Path)
		reusedIDs := !o.global && o.sameKey > 1 && o.sameTitle == 0
		switch {
		case fresh.Path != "" && candidate.Path == fresh.Path && !reusedIDs:
			return candidate, nil
		case mostly && related && o.sameTitle > bestScore:
			best, bestScore = candidate, o.sameTitle
		}
	}
	return best, nil
}

type overlap struct {
	items, sameKey, sameTitle int
	global                    bool
}

func overlapWith(tx *store.Tx, sourceID int64, sp *spool) (o overlap, err error) {
	said := map[string]digests{}
	err = eachItem(tx, func(it item) { said[it.key] = it.said }, "source_id = ?", sourceID)
	o.items = len(said)
	for _, e := range sp.entries {
		if old, known := said[e.key]; known {
			o.sameKey++
			if o.global = o.global || e.global; e.global || old.sameTitle(e.said) {
				o.sameTitle++
			}
		}
	}
	return o, err
}

var copySuffix = regexp.MustCompile(`(?i)([ _-]*(\(\d+\)|copy( \d+)?|副本|\d{4}-?\d\d-?\d\d\S*))+$`)

// stem is a file's name without what browsers and people add to a later copy.
func stem(name string) string {
	name = copySuffix.ReplaceAllString(name, "")
	return strings.ToLower(copySuffix.ReplaceAllString(strings.TrimSuffix(name, filepath.Ext(name)), ""))
}
