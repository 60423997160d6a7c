//! Edits of workbooks that another library wrote, read back by a third.
