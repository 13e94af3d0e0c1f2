//! One HTML file that needs no other.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::figure::Figure;
use crate::table::Table;
use crate::text::printable;

/// With fewer headings than this, a list of contents would not help.
const LEAST_CONTENTS: usize = 4;

/// A self-contained HTML page, written from the top down. All that it is given is plain text.
///
/// ```
/// use gdam_plot::Page;
///
/// let mut page = Page::new("Recall");
/// page.heading("Query <1>").paragraph("The nearest memory is UA.");
/// assert!(page.to_html().contains("Query &lt;1&gt;"));
/// ```
#[derive(Debug, Clone)]
pub struct Page {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Debug, Clone)]
enum Block {
    Heading(String),
    Other(Markup),
}

impl Page {
    /// A page with a title and nothing else.
    pub fn new(title: impl AsRef<str>) -> Self {
        Self { title: printable(title.as_ref()), blocks: Vec::new() }
    }

    /// Starts a section. A page of four or more lists them under its title.
    pub fn heading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.blocks.push(Block::Heading(printable(text.as_ref())));
        self
    }

    /// Starts a part of a section.
    pub fn subheading(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(html! { h3 { (printable(text.as_ref())) } })
    }

    /// Adds a paragraph.
    pub fn paragraph(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.push(html! { p { (printable(text.as_ref())) } })
    }

    /// Adds a bulleted list.
    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) -> &mut Self {
        self.push(html! { ul { @for item in items { li { (printable(item.as_ref())) } } } })
    }

    /// Adds a command, or other lines in a fixed-width font.
    pub fn code(&mut self, text: impl AsRef<str>) -> &mut Self {
        let lines: Vec<String> = text.as_ref().lines().map(printable).collect();
        self.push(html! { pre { (lines.join("\n")) } })
    }

    /// Adds a table.
    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(table.markup())
    }

    /// Adds a table that stays folded under `summary` until it is clicked.
    pub fn folded_table(&mut self, summary: impl AsRef<str>, table: Table) -> &mut Self {
        self.push(html! { details { summary { (printable(summary.as_ref())) } (table.markup()) } })
    }

    /// Adds a figure with a caption, which may be empty.
    pub fn figure(&mut self, figure: Figure, caption: impl AsRef<str>) -> &mut Self {
        self.figures([(figure, caption)])
    }

    /// Adds captioned figures side by side. They wrap where the window is too narrow.
    pub fn figures(
        &mut self,
        figures: impl IntoIterator<Item = (Figure, impl AsRef<str>)>,
    ) -> &mut Self {
        self.push(html! {
            div.figures { @for (figure, caption) in figures {
                figure style={ "flex-basis:" (figure.width().ceil()) "px" } {
                    (figure.markup())
                    figcaption { (printable(caption.as_ref())) }
                }
            } }
        })
    }

    /// Adds all that `other` holds, without its title.
    pub fn append(&mut self, other: &Self) -> &mut Self {
        self.blocks.extend_from_slice(&other.blocks);
        self
    }

    /// The text of the HTML file.
    pub fn to_html(&self) -> String {
        let headings = self.blocks.iter().enumerate().filter_map(|(index, block)| match block {
            Block::Heading(text) => Some((index, text)),
            Block::Other(_) => None,
        });
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy"
                        content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    title { (self.title) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (self.title) }
                    @if headings.clone().count() >= LEAST_CONTENTS {
                        nav { @for (index, heading) in headings {
                            a href={ "#section-" (index) } { (heading) }
                        } }
                    }
                    @for (index, block) in self.blocks.iter().enumerate() {
                        @match block {
                            Block::Heading(text) => h2 id={ "section-" (index) } { (text) },
                            Block::Other(markup) => (markup),
                        }
                        "\n"
                    }
                }
            }
        };
        page.into_string()
    }

    fn push(&mut self, block: Markup) -> &mut Self {
        self.blocks.push(Block::Other(block));
        self
    }
}
