//! Writes the header of a GGUF file (version 3), so that the tensors can be streamed after it.

pub use super::ffi::Storage;

pub const ALIGNMENT: usize = 32;

const VERSION: u32 = 3;
const ARRAY: u32 = 9;

#[derive(Default)]
pub struct Header {
    entries: Vec<u8>,
    entry_count: u64,
    tensors: Vec<u8>,
    tensor_count: u64,
    data_bytes: usize,
}

impl Header {
    pub fn set<V: Value>(&mut self, key: &str, value: V) {
        self.start_entry(key, V::TYPE);
        value.write(&mut self.entries);
    }

    pub fn set_array<V: Value>(&mut self, key: &str, values: impl ExactSizeIterator<Item = V>) {
        self.start_entry(key, ARRAY);
        V::TYPE.write(&mut self.entries);
        write_size(values.len(), &mut self.entries);
        values.for_each(|value| value.write(&mut self.entries));
    }

    /// `shape` is outermost first. The data follows in this order, each padded to [`ALIGNMENT`].
    pub fn add_tensor(&mut self, name: &str, shape: &[usize], storage: Storage, bytes: usize) {
        self.tensor_count += 1;
        name.write(&mut self.tensors);
        (shape.len() as u32).write(&mut self.tensors);
        shape.iter().rev().for_each(|size| write_size(*size, &mut self.tensors));
        self.tensors.extend(storage.to_le_bytes());
        write_size(self.data_bytes, &mut self.tensors);
        self.data_bytes += bytes.next_multiple_of(ALIGNMENT);
    }

    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = b"GGUF".to_vec();
        VERSION.write(&mut bytes);
        bytes.extend(self.tensor_count.to_le_bytes());
        bytes.extend(self.entry_count.to_le_bytes());
        bytes.extend(self.entries);
        bytes.extend(self.tensors);
        bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), 0);
        bytes
    }

    fn start_entry(&mut self, key: &str, value_type: u32) {
        self.entry_count += 1;
        key.write(&mut self.entries);
        value_type.write(&mut self.entries);
    }
}

pub trait Value {
    const TYPE: u32;
    fn write(self, out: &mut Vec<u8>);
}

impl Value for u8 {
    const TYPE: u32 = 0;
    fn write(self, out: &mut Vec<u8>) {
        out.push(self);
    }
}

impl Value for u32 {
    const TYPE: u32 = 4;
    fn write(self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }
}

impl Value for i32 {
    const TYPE: u32 = 5;
    fn write(self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }
}

impl Value for f32 {
    const TYPE: u32 = 6;
    fn write(self, out: &mut Vec<u8>) {
        out.extend(self.to_le_bytes());
    }
}

impl Value for bool {
    const TYPE: u32 = 7;
    fn write(self, out: &mut Vec<u8>) {
        out.push(self.into());
    }
}

impl Value for &str {
    const TYPE: u32 = 8;
    fn write(self, out: &mut Vec<u8>) {
        write_size(self.len(), out);
        out.extend(self.as_bytes());
    }
}

fn write_size(size: usize, out: &mut Vec<u8>) {
    out.extend((size as u64).to_le_bytes());
}
