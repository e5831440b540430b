//! The page's long work. Each request is JSON, and gets one JSON reply: a `Result` with a message as its error.
//! Bytes may travel beside either.

#[cfg(feature = "tagger")]
mod encoding;
mod exporting;
#[cfg(feature = "documents")]
mod paging;
mod reviewing;
#[cfg(feature = "tagger")]
mod tagging;
mod vectors;

use serde::{Deserialize, Serialize};

pub use exporting::{Export, Exported};
use hare_core::corpus::offsets::CharRange;
use hare_core::ids::Digest;
use hare_core::scores::set::SetInfo;
use hare_documents::preparing::{Made, Order};
use hare_documents::tile::Tile;
use hare_formats::input::error::ReadError;
use reviewing::Reviewing;
pub use reviewing::{PackedScores, ReviewRequest, Step, Stepped};
pub use vectors::VectorSource;

/// Each names what its reply holds, if anything.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// A [`Fulfilled`], for the file whose bytes come with it.
    Prepare(Order, Vec<Transcribed>),
    Pages(PageRequest),
    /// An [`OpenedModel`], which is then the one that tags.
    OpenModel(ModelFiles),
    /// A line of a scores file for each.
    Tag(Vec<Untagged>),
    /// The sentence encoder comes with it.
    OpenEncoder,
    /// A line of their vectors comes beside the reply.
    Encode(Vec<String>),
}

/// A scanned page, with what [`PageRequest::Transcribe`] gave for it.
pub type Transcribed = (u32, Result<String, String>);

/// Pages are counted from 1.
#[derive(Debug, Serialize, Deserialize)]
pub enum PageRequest {
    /// An [`OpenedOriginal`], for the PDF or picture whose bytes come with it. The others are then about that.
    Open,
    /// Its pixels come back.
    Draw(Tile),
    /// A `WordBox` for each word of the page's text.
    WordBoxes { page: u32, text: String },
    /// A string, for the page to keep and hand back. The worker must have been started with Tesseract.
    Transcribe(u32),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OpenedOriginal {
    pub fingerprint: Digest,
    /// Each page's width and height, in points.
    pub sizes: Vec<[f32; 2]>,
}

/// What the bytes that come with it are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ModelFiles {
    /// A model as an export packs it.
    Packed,
    /// The weights of the model with this description.
    Folder { description: String },
    /// A list of terms, from the file of this name.
    Terms { name: String },
}

#[derive(Debug, Serialize, Deserialize)]
pub struct OpenedModel {
    pub set: SetInfo,
    pub notices: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Untagged {
    pub text: String,
    /// Those that the document came with, if any.
    pub tokens: Option<Vec<CharRange>>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Fulfilled {
    pub made: Result<Made, ReadError>,
    /// Names the file's bytes and what was asked. The page stores texts under it.
    pub key: Digest,
    /// The pages that are scans, and came with no transcript.
    pub unrecognised: Vec<u32>,
}

/// Answers each [`ReviewRequest`].
#[derive(Default)]
pub struct ReviewWorker {
    reviewing: Reviewing,
    /// The bytes that go with the last reply.
    pub attachment: Vec<u8>,
}

impl ReviewWorker {
    #[cfg_attr(not(any(feature = "documents", feature = "tagger")), allow(unused_variables))]
    pub fn answer(&mut self, request: &str, attached: &[u8]) -> String {
        let request = serde_json::from_str(request).map_err(Into::into);
        let answered = request.and_then(|request| self.reviewing.answer(request, attached));
        reply(answered.map(|(answer, attachment)| {
            self.attachment = attachment;
            answer
        }))
    }
}

/// Answers each [`Request`].
#[derive(Default)]
pub struct Worker {
    #[cfg(feature = "documents")]
    paging: paging::Paging,
    #[cfg(feature = "tagger")]
    tagging: Option<tagging::Tagging>,
    #[cfg(feature = "tagger")]
    encoder: Option<hare_model::sentence::CompactEncoder>,
    /// The bytes that go with the last reply.
    pub attachment: Vec<u8>,
}

impl Worker {
    #[cfg_attr(not(any(feature = "documents", feature = "tagger")), allow(unused_variables))]
    pub fn answer(&mut self, request: &str, attached: &[u8]) -> String {
        match serde_json::from_str(request) {
            #[cfg(feature = "documents")]
            Ok(Request::Prepare(order, transcribed)) => {
                reply(Ok::<_, &str>(self.prepare(&order, transcribed, attached)))
            }
            #[cfg(feature = "documents")]
            Ok(Request::Pages(request)) => reply(self.paging.answer(request, attached).map(|(answer, attachment)| {
                self.attachment = attachment;
                answer
            })),
            #[cfg(not(feature = "documents"))]
            Ok(Request::Prepare(..) | Request::Pages(_)) => {
                reply(Err::<(), _>("the worker was built without its readers"))
            }
            #[cfg(feature = "tagger")]
            Ok(Request::OpenModel(files)) => {
                reply(self.open_model(&files, attached).map_err(|error| with_causes(&*error)))
            }
            #[cfg(feature = "tagger")]
            Ok(Request::Tag(documents)) => match &self.tagging {
                Some(tagging) => reply(tagging.tag(documents)),
                None => reply(Err::<(), _>("no model is open")),
            },
            #[cfg(feature = "tagger")]
            Ok(Request::OpenEncoder) => {
                let opened = hare_model::sentence::CompactEncoder::from_bytes(attached);
                reply(opened.map(|encoder| self.encoder = Some(encoder)))
            }
            #[cfg(feature = "tagger")]
            Ok(Request::Encode(texts)) => {
                let line = self.encoder.as_ref().map(|encoder| encoding::encode(encoder, &texts));
                reply(line.map(|line| self.attachment = line).ok_or("no encoder is open"))
            }
            #[cfg(not(feature = "tagger"))]
            Ok(Request::OpenModel(_) | Request::Tag(_) | Request::OpenEncoder | Request::Encode(_)) => {
                reply(Err::<(), _>("the worker was built without its tagger"))
            }
            Err(error) => reply(Err::<(), _>(error)),
        }
    }

    #[cfg(feature = "tagger")]
    fn open_model(&mut self, files: &ModelFiles, attached: &[u8]) -> Result<OpenedModel, Box<dyn std::error::Error>> {
        let (tagging, notices) = tagging::Tagging::open(files, attached)?;
        Ok(OpenedModel { set: self.tagging.insert(tagging).set()?, notices })
    }

    #[cfg(feature = "documents")]
    fn prepare(&mut self, order: &Order, transcribed: Vec<Transcribed>, bytes: &[u8]) -> Fulfilled {
        let key = order.need.key_for(bytes);
        let mut scans = paging::scans_of(transcribed);
        let made = hare_documents::preparing::fulfil(order, bytes, &mut scans).map(|(made, attachment)| {
            self.attachment = attachment;
            made
        });
        Fulfilled { made, key, unrecognised: scans.unrecognised }
    }
}

#[cfg(feature = "tagger")]
fn with_causes(error: &dyn std::error::Error) -> String {
    std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

fn reply(result: Result<impl Serialize, impl ToString>) -> String {
    serde_json::to_string(&result.map_err(|error| error.to_string())).expect("replies have string keys only")
}
